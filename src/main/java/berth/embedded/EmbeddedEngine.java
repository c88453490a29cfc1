package berth.embedded;

import berth.engine.Engine;
import berth.engine.JobFilter;
import berth.engine.Progress;
import berth.engine.Receipt;
import berth.engine.Snapshot;
import berth.engine.Submission;
import berth.model.Holdup;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobState;
import berth.model.Origin;
import berth.model.Outcome;
import berth.model.Problem;
import berth.model.Program;
import berth.model.Step;
import berth.model.StepRequest;
import berth.os.Release;
import berth.schedule.Admission;
import berth.schedule.Plan;
import berth.schedule.Scheduler;
import berth.schedule.StepPlacer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The engine that runs jobs on this machine.
 *
 * <p>Events turn a {@link Job} into its next value. After each batch of events the engine schedules, commits, and
 * only then acts: it launches the steps that should run and ends those that should not. Acting is safe to repeat, so
 * recovery is "load, then act again". A job's resources are free only once its shepherds have gone.
 */
public final class EmbeddedEngine implements Engine {
    private record Watcher(JobId job, @Nullable Progress seen, CompletableFuture<Progress> next) {}

    private final Setting setting;
    private final String host;
    private final EventLoop loop = new EventLoop(this::settle, this::act);

    /** A connection of its own, so that a long report does not hold up the queue. */
    private final Store history;

    private volatile boolean hasJobs;

    // The loop's thread alone touches the rest.
    private final Store store;
    private final JobTable table;
    private final Shepherds shepherds;
    private final Set<StepId> readySteps = new HashSet<>();
    private final List<StepId> endedSteps = new ArrayList<>();
    private final List<Watcher> watchers = new ArrayList<>();
    private List<Holdup> holdups = List.of();
    private Collection<Job> committed = List.of();
    private boolean planned;

    public EmbeddedEngine(Setting setting) throws IOException {
        this.setting = setting;
        this.host = setting.machine().hostName();
        Path database = setting.folder().resolve("jobs.db");
        this.store = new Store(database);
        this.history = new Store(database);
        this.table = new JobTable(store);
        this.hasJobs = !table.isEmpty();
        this.shepherds = new Shepherds(setting, store, new StepEvents());
    }

    /** Loads SQLite, which a caller can do while it waits for the site. */
    public static void warmUp(Release release) {
        Database.loadLibrary(release.lib());
    }

    /** Takes over what an earlier service left. {@code onFailure} runs if the engine has to stop. */
    public void start(Runnable onFailure) throws IOException {
        shepherds.adopt(table.holding());
        loop.post(() -> {});
        loop.start(onFailure);
    }

    public boolean hasJobs() {
        return hasJobs;
    }

    @Override
    public Snapshot snapshot(JobFilter filter) {
        if (filter.endedSince() == null) {
            return loop.read(() -> new Snapshot(now(), setting.site(), table.unfinished(filter.ids()), holdups));
        }
        List<Job> jobs;
        synchronized (history) {
            jobs = history.jobs(filter);
        }
        return new Snapshot(now(), setting.site(), jobs, loop.read(() -> holdups));
    }

    @Override
    public Receipt submit(Submission submission) {
        Admission admission = Admission.of(submission.request(), setting.site());
        var origin = new Origin(submission.key(), setting.user(), host, submission.folder(), submission.session());
        JobId id = loop.change(() -> table.idOf(submission.key()).orElseGet(() -> {
            Job job = Job.submitted(table.nextId(), origin, submission.request(), admission.demand(), now());
            table.put(job);
            store.saveProgram(job.id(), submission.key(), submission.program());
            return job.id();
        }));
        return new Receipt(id, admission.notes(), setting.warnings().get());
    }

    @Override
    public void cancel(List<JobId> jobs) {
        loop.change(() -> {
            jobs.forEach(id -> table.unfinished(id).ifPresent(job -> table.put(job.cancelled(now()))));
            return jobs;
        });
    }

    @Override
    public CompletableFuture<Progress> progress(JobId job, @Nullable Progress seen) {
        var next = new CompletableFuture<Progress>();
        loop.post(() -> watchers.add(new Watcher(job, seen, next)));
        return next;
    }

    /** Gives the step's number, or nothing while other steps hold what it needs. The key makes a retry safe. */
    public Optional<Integer> startStep(JobId id, StepRequest wanted, Program program) {
        return loop.change(() -> {
            Job job = table.find(id).orElseThrow(() -> unknown(id));
            Optional<Step> earlier = job.steps().stream()
                    .filter(step -> step.key().equals(wanted.key()))
                    .findFirst();
            if (earlier.isPresent()) {
                return earlier.map(Step::number);
            }
            if (job.state() != JobState.RUNNING) {
                throw new Problem("job " + id + " is not running; to start a new job, unset SLURM_JOB_ID");
            }
            return StepPlacer.place(wanted, job).map(share -> {
                Job after = job.stepStarted(wanted, share, now());
                table.put(after);
                store.saveProgram(id, wanted.key(), program);
                return after.steps().getLast().number();
            });
        });
    }

    /** Where a relay attaches to the step. */
    public String socketOf(Job job, Step step) {
        return shepherds.socketOf(StepId.of(job, step));
    }

    private void settle() {
        if (table.hasChanges() || !planned) {
            schedule();
        }
        committed = table.commit();
        hasJobs = !table.isEmpty();
    }

    private void act() {
        committed.forEach(shepherds::act);
        endedSteps.forEach(shepherds::forget);
        endedSteps.clear();
        watchers.removeIf(this::answer);
    }

    private void schedule() {
        Plan plan = Scheduler.plan(setting.site(), table.holding(), table.waiting());
        for (Plan.Start start : plan.starts()) {
            Job job = table.unfinished(start.job()).orElseThrow();
            table.put(job.started(new Job.Run(start.allocation(), now(), shepherds.boot())));
        }
        holdups = plan.holdups();
        planned = true;
    }

    /** Returns whether the watcher is done with. */
    private boolean answer(Watcher watcher) {
        Optional<Progress> progress = table.find(watcher.job).map(this::progressOf);
        if (progress.isEmpty()) {
            watcher.next.completeExceptionally(unknown(watcher.job));
        } else if (!progress.get().equals(watcher.seen)) {
            watcher.next.complete(progress.get());
        }
        return watcher.next.isDone();
    }

    private Progress progressOf(Job job) {
        Set<Integer> ready = job.steps().stream()
                .filter(step -> step.running() && readySteps.contains(StepId.of(job, step)))
                .map(Step::number)
                .collect(Collectors.toSet());
        return new Progress(
                job,
                Holdup.reasonFor(job, holdups).orElse(null),
                ready,
                setting.site().simulated());
    }

    private Instant now() {
        return Instant.ofEpochMilli(setting.clock().millis());
    }

    private static Problem unknown(JobId job) {
        return new Problem("there is no job " + job + " on this target");
    }

    private final class StepEvents implements Shepherds.Listener {
        @Override
        public void ready(StepId step) {
            loop.post(() -> readySteps.add(step));
        }

        @Override
        public void ended(StepId step, Outcome outcome) {
            loop.post(() -> {
                table.put(table.unfinished(step.job()).orElseThrow().stepEnded(step.number(), outcome));
                readySteps.remove(step);
                endedSteps.add(step);
            });
        }
    }
}
