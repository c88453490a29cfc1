package berth.advice.why;

import static java.util.Objects.requireNonNull;

import berth.engine.Explanation;
import berth.engine.JobStatus;
import berth.engine.Snapshot;
import berth.model.Job;
import berth.model.Memory;
import berth.model.Outcome;
import berth.model.Request;
import berth.model.Share;
import berth.slurm.FilePattern;
import berth.slurm.HostList;
import berth.slurm.JobText;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The facts of a job's run. */
final class RunFacts {
    /** Files are dated by a coarser clock than jobs are, or by a file server's. */
    private static final Duration CLOCK_SLACK = Duration.ofSeconds(2);

    /** Where the next job may write the same file, it may do so within moments. */
    private static final Duration SLACK_OF_A_SHARED_FILE = Duration.ofMillis(2);

    private final Snapshot snapshot;

    /** An array's tasks ask for the same, and mostly get the same. */
    private final Map<Optional<Memory>, Optional<String>> largerGpus = new HashMap<>();

    RunFacts(Snapshot snapshot) {
        this.snapshot = snapshot;
    }

    Explanation.Run soFar(Job job) {
        Job.Run run = requireNonNull(job.run());
        return new Explanation.Run(
                JobText.id(job),
                run.started(),
                job.elapsed(snapshot.taken()),
                HostList.fold(run.allocation().nodes()),
                null,
                null,
                null);
    }

    /** Of one that has ended. */
    Explanation.Run inFull(Job job) {
        Outcome outcome = job.outcome().orElseThrow();
        return soFar(job)
                .with()
                .exit(new JobStatus.Exit(outcome.exitCode(), outcome.signal()))
                .log(outcome.ran() ? log(job) : null)
                .gpus(gpus(job))
                .build();
    }

    private Explanation.@Nullable Log log(Job job) {
        Request.Streams streams = job.request().streams();
        if (streams == null || !job.request().batch()) {
            return null;
        }
        String path = FilePattern.expand(streams.error(), job);
        Job another = job.withId(job.id().next()).withArray(null);
        boolean ownName = !path.equals(FilePattern.expand(streams.error(), another));
        Instant ended = job.steps().stream()
                .map(step -> requireNonNull(step.outcome()).at())
                .max(Comparator.naturalOrder())
                .orElseThrow();
        // A real site may add a summary of its own to the file, at any time after the job.
        boolean mayGrow = ownName && snapshot.site().isRealCluster();
        return new Explanation.Log(
                path,
                requireNonNull(job.run()).started().minus(CLOCK_SLACK),
                mayGrow ? Instant.MAX : ended.plus(ownName ? CLOCK_SLACK : SLACK_OF_A_SHARED_FILE),
                streams.append() && (!ownName || job.restarts() > 0));
    }

    private Explanation.@Nullable HeldGpus gpus(Job job) {
        List<Share> shares = job.allocation().orElseThrow().shares();
        return shares.stream()
                .flatMap(share -> share.devices().stream())
                .min(Comparator.comparingLong(
                        device -> device.memory() == null ? 0 : device.memory().mebibytes()))
                .map(smallest -> new Explanation.HeldGpus(
                        shares.getFirst().shards() > 0,
                        smallest.memory(),
                        largerGpus
                                .computeIfAbsent(
                                        Optional.ofNullable(smallest.memory()),
                                        _ -> new LargerGpus(snapshot, job, smallest).find())
                                .orElse(null)))
                .orElse(null);
    }
}
