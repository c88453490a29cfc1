package berth.dialect.launch;

import berth.dialect.Call;
import berth.engine.Progress;
import berth.model.Control;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Outcome;
import berth.model.Step;
import berth.model.Text;
import berth.os.Libc;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** An srun, salloc or ssh that follows its job, through the queue and through restarts of the service. */
final class JobSession {
    /** What the command has said so far. With the job's id it is the relay's checkpoint. */
    enum Stage {
        SUBMITTED,
        WAITING,
        GRANTED,
        ATTACHED
    }

    private final Call call;
    private final JobId job;
    private Stage stage;

    private JobSession(Call call, JobId job, Stage stage) {
        this.call = call;
        this.job = job;
        this.stage = stage;
    }

    /** Also shows a relay that asks again that this service works, so that it does not give up after a few crashes. */
    static JobSession begin(Call call, JobId job, Stage stage) {
        var session = new JobSession(call, job, stage);
        session.checkpoint();
        return session;
    }

    /** Where an earlier service left off. */
    static Optional<JobSession> resume(Call call) {
        return call.relay()
                .checkpoint()
                .map(token -> Text.split(token, ' '))
                .map(parts -> begin(call, JobId.parse(parts.getFirst()).orElseThrow(), Stage.valueOf(parts.getLast())));
    }

    JobId job() {
        return job;
    }

    /** Runs {@code announcement} unless that stage has been reached before. */
    void reach(Stage next, Runnable announcement) {
        if (stage.compareTo(next) < 0) {
            announcement.run();
            stage = next;
            checkpoint();
        }
    }

    boolean hasWaited() {
        return stage == Stage.WAITING;
    }

    /**
     * Returns once the job has left the queue, or else cancels it when {@code --immediate} allows no longer.
     *
     * @param onWaiting says that it has to wait
     * @param farewell what the command prints if a signal ends it meanwhile
     * @return empty if it was cancelled for that
     */
    Optional<Job> awaitStart(Optional<Duration> immediateWait, Consumer<Job> onWaiting, String farewell) {
        Instant deadline = deadline(immediateWait);
        Progress progress = next(call, job, null, Instant.MAX);
        if (progress.job().state() != JobState.PENDING || stage.compareTo(Stage.GRANTED) >= 0) {
            return Optional.of(progress.job());
        }
        call.relay().farewell(farewell);
        while (progress.job().state() == JobState.PENDING && Instant.now().isBefore(deadline)) {
            Job waiting = progress.job();
            reach(Stage.WAITING, () -> onWaiting.accept(waiting));
            progress = next(call, job, progress, deadline);
        }
        call.relay().farewell("");
        if (progress.job().state() == JobState.PENDING) {
            cancel();
            return Optional.empty();
        }
        return Optional.of(progress.job());
    }

    /** Waits until this command's step can be attached to, or has ended. */
    Job awaitStep() {
        return call.follow(
                        job,
                        next -> stepIn(next.job())
                                .filter(step ->
                                        step.running() && !next.readySteps().contains(step.number()))
                                .isEmpty())
                .job();
    }

    /** Empty if the job has been requeued since, and so has forgotten the step. */
    Optional<Outcome> awaitOutcome() {
        Job ended = call.follow(
                        job, next -> stepIn(next.job()).filter(Step::running).isEmpty())
                .job();
        return stepIn(ended).map(Step::outcome);
    }

    Optional<Step> stepIn(Job now) {
        return now.steps().reversed().stream()
                .filter(step -> step.key().equals(call.relay().key()))
                .findFirst();
    }

    /** Runs the command. If its relay goes, what it had asked for is let go at once. */
    int releasingOnHangUp(IntSupplier command) {
        try {
            return command.getAsInt();
        } catch (UncheckedIOException hungUp) {
            Job now = call.engine().progress(job, null).join().job();
            Optional<Step> step = stepIn(now);
            if (now.origin().key().equals(call.relay().key())
                    && step.map(Step::running).orElse(true)) {
                cancel();
            } else {
                step.ifPresent(own -> call.engine().steps().cancel(call.actor(), job, own.number(), Libc.SIGTERM));
            }
            throw hungUp;
        }
    }

    /** For a job that could not start at once. */
    static int statusWhenBusy(Call call) {
        return call.failureStatus("SLURM_EXIT_IMMEDIATE");
    }

    static Instant deadline(Optional<Duration> immediateWait) {
        return immediateWait.map(Instant.now()::plus).orElse(Instant.MAX);
    }

    /** The job's next progress, or at the deadline the one that was seen. */
    static Progress next(Call call, JobId job, @Nullable Progress seen, Instant deadline) {
        CompletableFuture<Progress> next = call.engine().progress(job, seen);
        if (seen != null && !deadline.equals(Instant.MAX)) {
            next = next.completeOnTimeout(
                    seen, Duration.between(Instant.now(), deadline).toMillis() + 1, TimeUnit.MILLISECONDS);
        }
        return call.relay().await(next);
    }

    private void cancel() {
        call.engine().control(call.actor(), List.of(JobRef.of(job)), new Control.Cancel());
    }

    private void checkpoint() {
        call.relay().checkpoint(job + " " + stage, "");
    }
}
