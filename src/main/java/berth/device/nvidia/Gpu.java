package berth.device.nvidia;

import berth.model.Memory;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A GPU as NVML or nvidia-smi describes it.
 *
 * @param memory null if it is unknown, or is the host's
 * @param instances null unless MIG is on
 * @param nvlinks how many working links lead to each bus id, or to {@link #SWITCH}
 */
record Gpu(
        String uuid,
        String name,
        String busId,
        @Nullable Integer minor,
        @Nullable Integer capability,
        @Nullable Memory memory,
        boolean sharesHostMemory,
        @Nullable List<Instance> instances,
        Map<String, Integer> nvlinks,
        Map<String, String> properties)
        implements Slot {
    static final String SWITCH = "switch";

    /** A MIG instance, whose profile is such as "1g.10gb". */
    record Instance(
            String uuid,
            String profile,
            int gpuInstance,
            int computeInstance,
            @Nullable Memory memory,
            @Nullable Integer multiprocessors) {}

    List<Instance> instancesOrNone() {
        return instances == null ? List.of() : instances;
    }

    /** Directly, or else through switches. */
    int nvlinksTo(Gpu other) {
        return nvlinks.getOrDefault(
                other.busId, Math.min(nvlinks.getOrDefault(SWITCH, 0), other.nvlinks.getOrDefault(SWITCH, 0)));
    }
}
