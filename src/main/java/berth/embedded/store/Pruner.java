package berth.embedded.store;

import berth.embedded.EventLoop;
import berth.embedded.Setting;
import berth.model.Job;
import berth.model.Problem;
import berth.model.Retention;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Deletes what is past the site's {@link Retention}. It finds that on a thread of its own, and gives the engine's a few
 * jobs at a time, so that the queue moves on between them.
 */
public final class Pruner {
    private static final Duration AFTER_START = Duration.ofSeconds(10);
    private static final Duration BETWEEN_ROUNDS = Duration.ofHours(1);
    private static final int BATCH = 100;

    /** Every job that ended after this is still kept. */
    public record Horizon(Instant time) {}

    private final Setting setting;
    private final EventLoop loop;
    private final Store store;
    private final History history;
    private final UseStore uses;
    private final Instant started;
    private final long startedNanos = System.nanoTime();
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("pruner").daemon().factory());

    public Pruner(Setting setting, EventLoop loop, Store store, History history, UseStore uses) {
        this.setting = setting;
        this.loop = loop;
        this.store = store;
        this.history = history;
        this.uses = uses;
        this.started = setting.now();
    }

    public void start() {
        var _ = thread.scheduleWithFixedDelay(
                this::prune, AFTER_START.toSeconds(), BETWEEN_ROUNDS.toSeconds(), TimeUnit.SECONDS);
    }

    /** For when the retention may have changed. */
    public void hurry() {
        thread.execute(this::prune);
    }

    private void prune() {
        Retention retention = setting.site().policy().retention();
        // A clock that jumps ahead must not take history with it.
        Instant now = Collections.min(List.of(setting.now(), started.plusNanos(System.nanoTime() - startedNanos)));
        attempt(() -> pruneJobs(retention, now));
        attempt(() -> uses.pruneSeries(retention, now));
    }

    private void pruneJobs(Retention retention, Instant now) {
        Instant byAge = now.minus(retention.jobs());
        Instant byNumber = history.read(it -> it.summaries().endBehind(retention.mostJobs()))
                .orElse(byAge);
        // A job that can still be requeued stays, whatever the bounds.
        Instant cutoff = Collections.min(List.of(Collections.max(List.of(byAge, byNumber)), now.minus(Job.REMEMBERED)));
        List<Long> expired = history.read(it -> it.summaries().expired(cutoff));
        if (!expired.isEmpty()) {
            attempt(() -> uses.forgetDays(cutoff));
        }
        for (int from = 0; from < expired.size(); from += BATCH) {
            List<Long> batch = expired.subList(from, Math.min(expired.size(), from + BATCH));
            attempt(() -> uses.forget(batch));
            var _ = loop.change(() -> {
                store.forget(batch);
                if (store.single(Horizon.class).stream().allMatch(last -> last.time.isBefore(cutoff))) {
                    store.saveSingle(new Horizon(cutoff));
                }
                return batch;
            });
        }
    }

    /** One database's trouble must not let the other grow, nor end the later rounds. */
    private static void attempt(Runnable work) {
        try {
            work.run();
        } catch (Problem failure) {
            System.getLogger("berth").log(System.Logger.Level.WARNING, failure.getMessage());
        }
    }
}
