package berth.embedded;

import static java.util.Objects.requireNonNull;

import berth.embedded.store.JobTable;
import berth.model.Backdrop;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobState;
import berth.model.Outcome;
import berth.model.Step;
import berth.schedule.Controller;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Stands in for the shepherds of the {@link Backdrop}'s jobs, which have no process: it ends each at its time limit, or
 * as soon as it is stopped. Only the engine's thread may use it.
 */
final class BackgroundJobs {
    private final Controller controller;

    /** Each such job that holds resources, as last committed. */
    private final Map<JobId, Job> holding = new HashMap<>();

    private Instant nextEnd = Instant.MAX;
    private Instant lastLook = Instant.EPOCH;

    BackgroundJobs(Controller controller) {
        this.controller = controller;
        note(controller.holding().stream().filter(Backdrop::includes).toList());
    }

    /** All the others that hold resources. */
    List<Job> withProcesses() {
        return controller.holding().stream()
                .filter(job -> !Backdrop.includes(job))
                .toList();
    }

    int count() {
        return holding.size();
    }

    Optional<Instant> nextAlarm() {
        return Optional.of(nextEnd).filter(at -> !at.equals(Instant.MAX));
    }

    /** A job whose time ran out while no service ran has ended then, and not now. */
    void endThoseDue(Instant now) {
        if (!now.isBefore(nextEnd)) {
            holding.keySet().stream()
                    .flatMap(id -> controller.job(id).stream())
                    .filter(job -> !now.isBefore(endOf(job)))
                    .forEach(job -> controller.put(job.stepEnded(Step.HOLDER, outcome(job, now)), now));
        }
        lastLook = now;
    }

    /** Takes its own jobs' changes, and returns the turn without them. */
    JobTable.Turn takeOwn(JobTable.Turn turn) {
        List<Job> own = turn.changes().stream()
                .map(JobTable.Change::after)
                .filter(Backdrop::includes)
                .toList();
        if (own.isEmpty()) {
            return turn;
        }
        note(own);
        return new JobTable.Turn(
                turn.changes().stream()
                        .filter(change -> !Backdrop.includes(change.after()))
                        .toList(),
                turn.retired(),
                turn.signals());
    }

    private void note(List<Job> changed) {
        changed.forEach(job -> holding.compute(job.id(), (_, _) -> job.state().holdsResources() ? job : null));
        nextEnd = holding.values().stream()
                .map(BackgroundJobs::endOf)
                .min(Comparator.naturalOrder())
                .orElse(Instant.MAX);
    }

    private static Instant endOf(Job job) {
        Instant started = requireNonNull(job.run()).started();
        return job.state() == JobState.RUNNING ? job.demand().timeLimit().after(started) : Instant.EPOCH;
    }

    /** A limit may have been cut to before a time at which the job was seen running. */
    private Outcome outcome(Job job, Instant now) {
        return job.state() == JobState.RUNNING
                ? new Outcome(Outcome.Cause.EXITED, 0, 0, Collections.max(List.of(endOf(job), lastLook)), null, null)
                : new Outcome(Outcome.Cause.CANCELLED, 0, 0, now, null, null);
    }
}
