package berth.cli.top;

import berth.device.Quantities;
import berth.engine.Engine;
import berth.engine.JobStatus;
import berth.engine.Overview;
import berth.engine.Survey;
import berth.engine.UseQuery;
import berth.model.JobId;
import berth.model.Problem;
import berth.slurm.JobRefs;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Talks to the engine, each call on a thread of its own so that no key ever waits for it. */
final class Feeds {
    private static final Duration BETWEEN_LOOKS_AT_A_LOG = Duration.ofMillis(200);
    private static final Duration SLOW = Duration.ofSeconds(3);

    /** A large site is asked less often, so that watching it keeps no core busy. */
    private static final int REST_PER_WORK = 4;

    private static final Duration LONGEST_EXTRA_REST = Duration.ofSeconds(3);

    /** On a cluster each costs a question to Slurm. */
    private static final int MOST_RECALLED = 16;

    private final Engine engine;
    private final Consumer<Event> events;
    private final Map<Thread, Instant> unanswered = new ConcurrentHashMap<>();
    private final Map<Thread, String> refusals = new ConcurrentHashMap<>();
    private final List<Thread> pollers = new CopyOnWriteArrayList<>();
    private volatile @Nullable LogTail tail;
    private Optional<String> followed = Optional.empty();
    private Optional<JobId> sought = Optional.empty();

    Feeds(Engine engine, Consumer<Event> events) {
        this.engine = engine;
        this.events = events;
    }

    void start(Survey.Scope scope, Duration interval) {
        pollers.add(inBackground(() -> {
            Overview first = timed(engine::overview);
            change(scene -> scene.after(first));
            poll(engine::overview, Scene::after, interval);
        }));
        pollers.add(inBackground(() -> {
            Survey first = timed(() -> engine.survey(scope));
            change(scene -> scene.after(first));
            inBackground(() -> recall(first));
            poll(() -> engine.survey(scope), Scene::after, interval);
        }));
    }

    /** Why what is shown may be out of date. */
    Optional<String> trouble(Instant now) {
        return refusals.values().stream()
                .findFirst()
                .or(() -> unanswered.values().stream()
                        .map(asked -> Duration.between(asked, now))
                        .max(Comparator.naturalOrder())
                        .filter(wait -> wait.compareTo(SLOW) >= 0)
                        .map(wait -> "waiting for an answer: " + Quantities.briefDuration(wait)));
    }

    void cancel(Overview.Entry job) {
        String name = job.status().name();
        inBackground(() -> {
            try {
                engine.cancel(job.ref());

                pollers.forEach(LockSupport::unpark);
            } catch (Problem refusal) {
                change(scene -> scene.withRemark("cannot cancel job " + name + ": " + firstLine(refusal)));
            }
        });
    }

    /** Follows the log that the scene has open, and no other. */
    void serve(Scene scene) {
        Optional<Page.Log> log = scene.page() instanceof Page.Log open ? Optional.of(open) : Optional.empty();
        Optional<String> path = log.flatMap(Page.Log::path);
        if (!path.equals(followed)) {
            followed = path;
            tail = null;
            path.ifPresent(this::follow);
        }
        Optional<Overview.Entry> gone =
                log.map(Page.Log::job).filter(job -> scene.find(job.id()).isEmpty());
        if (!gone.map(Overview.Entry::id).equals(sought)) {
            sought = gone.map(Overview.Entry::id);
            gone.ifPresent(job -> inBackground(() -> seekEnd(job)));
        }
    }

    /** A refusal after the first answer may pass, as when the service restarts, so it is shown and not fatal. */
    private <T> void poll(Supplier<T> call, BiFunction<Scene, T, Scene> change, Duration interval) {
        Duration rest = interval;
        while (true) {
            LockSupport.parkNanos(rest.toNanos());
            long began = System.nanoTime();
            try {
                T answer = timed(call);
                change(scene -> change.apply(scene, answer));
                refusals.remove(Thread.currentThread());
            } catch (Problem refusal) {
                refusals.put(Thread.currentThread(), firstLine(refusal));
            }
            Duration took = Duration.ofNanos(System.nanoTime() - began);
            Duration earned = Collections.min(List.of(took.multipliedBy(REST_PER_WORK), LONGEST_EXTRA_REST));
            rest = Collections.max(List.of(interval.minus(took), earned));
        }
    }

    private <T> T timed(Supplier<T> call) {
        unanswered.put(Thread.currentThread(), Instant.now());
        try {
            return call.get();
        } finally {
            unanswered.remove(Thread.currentThread());
        }
    }

    /** Fills the graphs with what was stored for the jobs that were on the devices before the view opened. */
    private void recall(Survey survey) {
        if (survey.simulated()) {
            return;
        }
        List<String> jobs = survey.devices().stream()
                .flatMap(device -> device.holders().stream())
                .map(Survey.Holder::job)
                .distinct()
                .limit(MOST_RECALLED)
                .toList();
        for (String job : jobs) {
            try {
                JobRefs.parse(job).stream()
                        .flatMap(ref -> engine.uses(UseQuery.of(ref)).jobs().stream())
                        .filter(run -> run.exit() == null)
                        .forEach(run -> change(
                                scene -> scene.withHistory(scene.history().withStored(run))));
            } catch (Problem notKept) {
                // The graphs then begin now.
            }
        }
    }

    private void follow(String path) {
        var mine = new LogTail(engine, path);
        tail = mine;
        inBackground(() -> {
            while (tail == mine) {
                mine.read()
                        .ifPresent(lines -> changeLog(
                                log -> log.path().filter(path::equals).isPresent() ? log.withLines(lines) : log));
                LockSupport.parkNanos(BETWEEN_LOOKS_AT_A_LOG.toNanos());
            }
        });
    }

    /** Learns what became of a job that has left the overview while its log is open. */
    private void seekEnd(Overview.Entry job) {
        try {
            JobStatus status = engine.watch(job.ref(), null).jobs().getFirst();
            changeLog(log -> log.job().id().equals(job.id()) ? log.withJob(job.withStatus(status)) : log);
        } catch (Problem untold) {
            change(scene -> scene.withRemark("job " + job.status().name() + " has left the queue"));
        }
    }

    private void changeLog(UnaryOperator<Page.Log> change) {
        change(scene -> scene.page() instanceof Page.Log log ? scene.withPage(change.apply(log)) : scene);
    }

    private void change(UnaryOperator<Scene> change) {
        events.accept(new Event.Changed(change));
    }

    private Thread inBackground(Runnable work) {
        return Thread.ofPlatform()
                .name("feed")
                .daemon()
                .uncaughtExceptionHandler((_, failure) -> events.accept(new Event.Failed(failure)))
                .start(work);
    }

    private static String firstLine(Problem problem) {
        return problem.getMessage().lines().findFirst().orElse("");
    }
}
