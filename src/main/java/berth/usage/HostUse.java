package berth.usage;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The CPU and memory of all a run's processes together. Null is unknown.
 *
 * @param cpuTime exact once the run has ended, however short it was
 * @param peakBytes the most of the samples and of the largest single process, which the kernel tells exactly
 * @param cores how many CPUs' worth it kept busy
 * @param memory resident bytes, with a page that its processes share counted once
 * @param coresWhileGpusIdle over the time in which all its GPUs were idle; it has no series
 */
@RecordBuilder
public record HostUse(
        @Nullable Duration cpuTime,
        @Nullable Long peakBytes,
        @Nullable Measure cores,
        @Nullable Measure memory,
        @Nullable Measure coresWhileGpusIdle)
        implements HostUseBuilder.With {

    public static final HostUse UNKNOWN = new HostUse(null, null, null, null, null);
}
