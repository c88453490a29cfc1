package berth.device;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** When one vendor is read: at a steady pace while there are jobs, whenever someone asks, and not at all otherwise. */
final class ReadingSchedule {
    /**
     * @param asked the metrics that are wanted beside the usual ones
     * @param requested whether someone waits for it
     * @param relist whether the devices must be listed afresh first
     */
    record Turn(Set<Metric> asked, boolean requested, boolean relist, CompletableFuture<Void> done) {}

    private static final Duration STEADY = Duration.ofSeconds(3);
    private static final Duration QUICK = Duration.ofSeconds(1);

    /** So that a short job has enough samples to be judged by. */
    private static final Duration QUICK_FOR = Duration.ofSeconds(15);

    /** The next job or command often follows at once, and should not wait for a new probe. */
    private static final Duration LINGER = Duration.ofSeconds(10);

    private static final Duration LEAST_REST = Duration.ofMillis(20);

    private final Set<Metric> asked = EnumSet.noneOf(Metric.class);
    private @Nullable CompletableFuture<Void> request;
    private boolean relist;
    private boolean busy;
    private boolean asleep = true;
    private Deadline wantedUntil = Deadline.now();
    private Deadline quickUntil = Deadline.now();

    synchronized void setBusy(boolean hasJobs) {
        busy = hasJobs;
        wantedUntil = Deadline.in(LINGER);
        if (asleep) {
            notifyAll();
        }
    }

    synchronized void quicken() {
        if (quickUntil.hasPassed()) {
            notifyAll();
        }
        quickUntil = Deadline.in(QUICK_FOR);
    }

    /** Completes after a turn that begins later than this call. Callers who come together share it. */
    synchronized CompletableFuture<Void> request(Set<Metric> metrics, boolean listAfresh) {
        asked.addAll(metrics);
        relist |= listAfresh;
        wantedUntil = Deadline.in(LINGER);
        if (request == null) {
            request = new CompletableFuture<>();
        }
        notifyAll();
        return request;
    }

    /** A slow driver must not use up the time for which its probe lingers. */
    synchronized void finish(Turn turn) {
        if (turn.requested) {
            wantedUntil = Deadline.in(LINGER);
        }
        turn.done.complete(null);
    }

    synchronized boolean isAsleep() {
        return asleep;
    }

    /** Waits for the first turn after a sleep. */
    synchronized Turn first() throws InterruptedException {
        asleep = true;
        while (!isWanted()) {
            wait();
        }
        asleep = false;
        return take();
    }

    /** Waits for the next turn, {@code slowdown} times as long as is usual. Empty when it is time to sleep. */
    synchronized Optional<Turn> next(int slowdown) throws InterruptedException {
        Deadline last = Deadline.now();
        while (isWanted()) {
            Duration pace = quickUntil.hasPassed() ? STEADY : QUICK;
            Deadline due = last.plus(request != null ? LEAST_REST : pace.multipliedBy(slowdown));
            if (due.hasPassed()) {
                return Optional.of(take());
            }
            Deadline until = busy || request != null ? due : due.orSooner(wantedUntil);
            TimeUnit.NANOSECONDS.timedWait(this, until.left().toNanos());
        }
        return Optional.empty();
    }

    private boolean isWanted() {
        return busy || request != null || !wantedUntil.hasPassed();
    }

    private Turn take() {
        var turn = new Turn(
                Set.copyOf(asked), request != null, relist, requireNonNullElse(request, new CompletableFuture<>()));
        asked.clear();
        request = null;
        relist = false;
        return turn;
    }
}
