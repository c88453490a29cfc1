package berth.usage;

import berth.model.Device;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one run did with one GPU. Null is unknown.
 *
 * @param shared whether the run held only shards of it. Then the memory is that of the run's own processes, and the
 *     rest counts only while nobody else was on the GPU.
 * @param tiles none unless they are measured apart
 */
@RecordBuilder
public record GpuUse(
        String node,
        Device device,
        @Nullable String model,
        @Nullable Long memoryTotalBytes,
        @Nullable Double powerCapWatts,
        boolean shared,
        Gauges gauges,
        List<Gauges> tiles,
        @Nullable Energy energy,
        Occupancy occupancy,
        @Nullable Failure failure)
        implements GpuUseBuilder.With {
    /** How far into the run it first failed its health check, and why. */
    public record Failure(Duration at, String reason) {}

    /**
     * What it drew in the time covered.
     *
     * @param counted how much of the time the device's own counter covers; the rest is summed from power
     */
    public record Energy(double joules, Duration covered, Duration counted) {}

    /**
     * How long it was in each {@link Activity}. The rest of the run is unknown.
     *
     * @param samples those that showed it busy or idle
     * @param inferred how much of that time was judged without a reading of utilisation
     */
    public record Occupancy(long samples, Duration busy, Duration idle, Duration inferred) {
        public static final Occupancy UNKNOWN = new Occupancy(0, Duration.ZERO, Duration.ZERO, Duration.ZERO);

        public Duration known() {
            return busy.plus(idle);
        }

        Occupancy plus(Activity activity, Duration time, boolean isInferred) {
            Duration judged = isInferred ? inferred.plus(time) : inferred;
            return switch (activity) {
                case BUSY -> new Occupancy(samples + 1, busy.plus(time), idle, judged);
                case IDLE -> new Occupancy(samples + 1, busy, idle.plus(time), judged);
                case UNKNOWN -> this;
            };
        }
    }

    public GpuUse {
        tiles = List.copyOf(tiles);
    }

    public static GpuUse unmeasured(String node, Device device, boolean shared) {
        Long memory = device.memory() == null ? null : device.memory().bytes();
        return new GpuUse(
                node, device, null, memory, null, shared, Gauges.UNKNOWN, List.of(), null, Occupancy.UNKNOWN, null);
    }

    /** One that Slurm counts and no sampler saw. Its device stands for none, and its node is empty if that is not known. */
    public static GpuUse unidentified(String node) {
        return unmeasured(node, Device.of("", -1, null, Device.Maker.NVIDIA), false);
    }

    public boolean isIdentified() {
        return device.index() >= 0;
    }
}
