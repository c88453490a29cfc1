package berth.cluster.sampling;

import static java.util.Objects.requireNonNull;

import berth.model.JobId;
import berth.model.Memory;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One run of a job on one of its nodes, and what it holds there.
 *
 * @param job as users name it: "12" or "12_3"
 * @param started when the script did; the samples of all its nodes count from then
 * @param memory zero where it has no limit
 * @param title only on the node that runs the script
 */
record Post(
        String job,
        JobId id,
        int restarts,
        String node,
        Instant started,
        int cpus,
        Memory memory,
        int gpus,
        int shards,
        @Nullable Title title) {
    /**
     * Enough for a report after Slurm has forgotten the job.
     *
     * @param asked an {@link Asked}, which the sampler passes on unread
     * @param spreads whether the other nodes were to be sampled
     */
    record Title(String name, String user, String partition, String nodes, String asked, boolean spreads) {}

    Post {
        requireNonNull(job);
        requireNonNull(node);
        requireNonNull(started);
    }
}
