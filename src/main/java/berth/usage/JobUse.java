package berth.usage;

import berth.model.Demand;
import berth.model.JobId;
import berth.model.JobState;
import berth.model.Memory;
import berth.model.Request;
import berth.model.TimeLimit;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one run of one job was given, and what it has used.
 *
 * @param job as users name it: "12" or "12_3"
 * @param restarts how many runs came before this one
 * @param request as its owner wrote it
 * @param demand with the partition's defaults filled in, and the time limit as it stands
 * @param longestLimit the most that its partition and quotas allow; null if that is not known
 * @param state null where only its samples are left of it
 * @param stepFailed whether a step other than the main one did, which the exit need not show
 * @param exit null while it runs
 * @param elapsed until now, if it still runs
 * @param gpus one for each that it holds, measured or not
 * @param gpusNotGiven the indices of the GPUs that it computed on and did not hold
 * @param cancelledAfterIdle null unless the site cancelled it because its GPUs had been idle for this long
 * @param whyUnsampled why some or all of its samples are missing; null if no cause is known
 */
@RecordBuilder
public record JobUse(
        String job,
        JobId id,
        int restarts,
        String user,
        Request request,
        Demand demand,
        @Nullable TimeLimit longestLimit,
        Grant grant,
        @Nullable JobState state,
        @Nullable Exit exit,
        boolean stepFailed,
        Instant started,
        Duration elapsed,
        HostUse host,
        List<GpuUse> gpus,
        List<Integer> gpusNotGiven,
        @Nullable Duration cancelledAfterIdle,
        @Nullable String whyUnsampled)
        implements JobUseBuilder.With {

    /**
     * The CPUs, memory and shards are those of all its nodes together.
     *
     * @param shardsPerGpu into how many parts its first node can divide a GPU; zero if it cannot
     * @param nodeCpus all that its first node has; zero if that is not known
     */
    public record Grant(
            List<String> nodes,
            boolean simulated,
            int cpus,
            Memory memory,
            int shards,
            int shardsPerGpu,
            int nodeCpus) {
        public Grant {
            nodes = List.copyOf(nodes);
        }
    }

    /** {@code signal} is what killed the program, or zero. */
    public record Exit(int code, int signal) {}

    public JobUse {
        gpus = List.copyOf(gpus);
        gpusNotGiven = List.copyOf(gpusNotGiven);
    }
}
