package berth.service;

import static java.util.Objects.requireNonNull;

import berth.embedded.EmbeddedEngine;
import berth.engine.JobFilter;
import berth.engine.JobStatus;
import berth.engine.Progress;
import berth.engine.Snapshot;
import berth.engine.Standing;
import berth.model.Actor;
import berth.model.Allocation;
import berth.model.Device;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Outcome;
import berth.model.Problem;
import berth.model.Reason;
import berth.model.Request;
import berth.model.Share;
import berth.model.Step;
import berth.slurm.FilePattern;
import berth.slurm.HostList;
import berth.slurm.JobText;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells where the embedded engine's jobs stand, in the terms that every {@link Engine} has. */
record Standings(EmbeddedEngine engine, Actor actor, Conversation conversation, InstantSource clock) {
    /** An end is dated by its shepherd, a moment before the engine hears of it. */
    private static final Duration OVERLAP = Duration.ofSeconds(2);

    Standing watch(Calls.Watch watch) {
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
        return anyStatus(actor, job, reason, opened, simulated);
    }

    /** Only a batch job has files. Until it has {@code opened} them, they may hold an earlier job's output. */
    static JobStatus anyStatus(Actor actor, Job job, @Nullable Reason reason, boolean opened, boolean simulated) {
        Request.Streams streams =
                job.request().batch() ? actor.view(job).request().streams() : null;
        return new JobStatus(
                JobText.id(job),
                job.state(),
                job.restarts(),
                null,
                reason,
                job.allocation().map(held -> grant(held, simulated)).orElse(null),
                streams != null && (opened || job.outcome().filter(Outcome::ran).isPresent())
                        ? new JobStatus.Output(
                                FilePattern.expand(streams.output(), job),
                                FilePattern.expand(streams.error(), job),
                                Instant.EPOCH)
                        : null,
                job.state().isFinal() && !job.runsAgain() ? end(job) : null);
    }

    static JobStatus.Grant grant(Allocation held, boolean simulated) {
        return new JobStatus.Grant(
                HostList.fold(held.nodes()),
                simulated,
                held.cpuCount(),
                held.memory(),
                held.shares().stream()
                        .mapToInt(share -> share.wholeDevices().size())
                        .sum(),
                held.shares().stream().mapToInt(Share::shards).sum(),
                held.shares().size() == 1
                        ? held.first().devices().stream().map(Device::index).toList()
                        : List.of());
    }

    private static JobStatus.End end(Job job) {
        return new JobStatus.End(
                job.outcome().map(Standings::exit).orElse(JobStatus.Exit.CLEAN),
                job.elapsed(requireNonNull(job.ended())),
                job.demand().timeLimit(),
                job.usage()
                        .map(used -> new JobStatus.Usage(used.cpu(), used.peakKibibytes(), false))
                        .orElse(null),
                job.outcome().map(Outcome::failure).orElse(null),
                job.steps().stream()
                        .skip(1)
                        .filter(step -> step.ranOutOfMemory()
                                || requireNonNull(step.outcome()).jobState() == JobState.FAILED)
                        .map(step -> new JobStatus.FailedStep(
                                step.label(), step.name(), exit(requireNonNull(step.outcome()))))
                        .toList());
    }

    private static JobStatus.Exit exit(Outcome outcome) {
        return new JobStatus.Exit(outcome.exitCode(), outcome.signal());
    }
}
