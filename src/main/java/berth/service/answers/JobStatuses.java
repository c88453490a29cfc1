package berth.service.answers;

import static java.util.Objects.requireNonNull;

import berth.engine.JobStatus;
import berth.model.Actor;
import berth.model.Allocation;
import berth.model.Device;
import berth.model.Job;
import berth.model.JobState;
import berth.model.Outcome;
import berth.model.Reason;
import berth.model.Request;
import berth.model.Share;
import berth.slurm.FilePattern;
import berth.slurm.HostList;
import berth.slurm.JobText;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The embedded engine's jobs, in the terms that every {@link Engine} has. */
final class JobStatuses {
    private JobStatuses() {}

    /** Only a batch job has files. Until it has {@code opened} them, they may hold an earlier job's output. */
    static JobStatus of(Actor actor, Job job, @Nullable Reason reason, boolean opened, boolean simulated) {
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

    private static JobStatus.Grant grant(Allocation held, boolean simulated) {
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
                job.outcome().map(JobStatuses::exit).orElse(JobStatus.Exit.CLEAN),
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
