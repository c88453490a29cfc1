package berth.engine;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a scheduler has done since it started; Slurm's also starts again each midnight.
 *
 * @param inPasses null where it is not told
 * @param lastPass null before the first
 * @param jobsStarted counts each task of an array, and each run of a requeued job
 */
public record SchedulerStats(
        long passes, @Nullable Duration inPasses, @Nullable Duration lastPass, long jobsStarted) {}
