package berth.service.answers;

import berth.embedded.EmbeddedEngine;
import berth.engine.JobFilter;
import berth.engine.JobStatus;
import berth.engine.Progress;
import berth.engine.Snapshot;
import berth.engine.Standing;
import berth.model.Actor;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Problem;
import berth.model.Reason;
import berth.model.Step;
import berth.service.calls.Calls;
import berth.service.socket.Conversation;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells a client that follows a job where it stands, once that is news. */
public record Standings(EmbeddedEngine engine, Actor actor, Conversation conversation, InstantSource clock) {
    /** An end is dated by its shepherd, a moment before the engine hears of it. */
    private static final Duration OVERLAP = Duration.ofSeconds(2);

    public Standing watch(Calls.Watch watch) {
        JobRef ref = watch.job();
        Progress first = conversation.await(engine.progress(ref.id(), null));
        if (ref.tasks() != null) {
            return ofTask(ref, watch.seen());
        }
        boolean array = first.job().array() != null && first.job().family().equals(ref.id());
        return array ? ofArray(ref.id(), watch.lastLook()) : once(first, watch.seen());
    }

    private Standing ofTask(JobRef task, @Nullable JobStatus seen) {
        Snapshot family = engine.snapshot(task);
        Job job = family.jobs().stream()
                .filter(task::matches)
                .findFirst()
                .orElseThrow(() -> new Problem("there is no job " + task + " on this target"));
        // A task that waits will get an id of its own, so there is none yet to watch.
        return job.state() == JobState.PENDING
                ? new Standing(
                        family.taken(), false, List.of(status(job, family).withName(task.toString())))
                : once(conversation.await(engine.progress(job.id(), null)), seen);
    }

    private Standing ofArray(JobId id, @Nullable Instant lastLook) {
        Snapshot tasks =
                engine.snapshot(new JobFilter(Set.of(id), lastLook == null ? Instant.EPOCH : lastLook.minus(OVERLAP)));
        var standing = new Standing(
                tasks.taken(),
                true,
                tasks.jobs().stream().map(job -> status(job, tasks)).toList());
        return standing.isOver() && lastLook != null ? ofArray(id, null) : standing;
    }

    /** Once the job's status is no longer the one that was seen. */
    private Standing once(Progress progress, @Nullable JobStatus seen) {
        Progress latest = progress;
        while (true) {
            Job job = latest.job();
            JobStatus status = status(
                            job, latest.reason(), latest.readySteps().contains(Step.BATCH), latest.simulated())
                    .withRequeuedAfter(earlierEnd(job));
            if (!status.equals(seen)) {
                return new Standing(clock.instant(), false, List.of(status));
            }
            latest = conversation.await(engine.progress(job.id(), latest));
        }
    }

    private @Nullable JobState earlierEnd(Job job) {
        if (job.restarts() == 0) {
            return null;
        }
        return engine.snapshot(new JobFilter(Set.of(job.id()), Instant.EPOCH, true)).jobs().stream()
                .filter(run -> run.id().equals(job.id()) && run.restarts() == job.restarts() - 1)
                .map(Job::state)
                .findFirst()
                .orElse(null);
    }

    private JobStatus status(Job job, Snapshot snapshot) {
        return status(
                job,
                snapshot.reasonFor(job).orElse(null),
                false,
                snapshot.site().simulated());
    }

    private JobStatus status(Job job, @Nullable Reason reason, boolean opened, boolean simulated) {
        if (!job.request().batch()) {
            throw new Problem("job " + job.id() + " belongs to an srun or an salloc, which has its output");
        }
        return JobStatuses.of(actor, job, reason, opened, simulated);
    }
}
