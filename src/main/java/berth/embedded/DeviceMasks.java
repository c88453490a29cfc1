package berth.embedded;

import berth.model.Device;
import berth.slurm.JobVariables;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The variables by which vendors' runtimes see only a task's own devices. */
final class DeviceMasks {
    private static final String NVIDIA = "CUDA_VISIBLE_DEVICES";
    private static final String INTEL = "ZE_AFFINITY_MASK";
    private static final String AMD = "ROCR_VISIBLE_DEVICES";

    /** A task never inherits these. */
    static final Set<String> VARIABLES = Set.of(NVIDIA, INTEL, AMD);

    private DeviceMasks() {}

    /** An unset mask shows every GPU. An empty one shows none, except to Intel's runtime, which ignores it. */
    static Map<String, String> of(List<Device> visible, List<Device> onNode) {
        var masks = new LinkedHashMap<String, String>();
        for (Device.Maker maker : onNode.stream().map(Device::maker).distinct().toList()) {
            String mask = JobVariables.indices(
                    visible.stream().filter(device -> device.maker() == maker).toList());
            masks.putAll(
                    switch (maker) {
                        case NVIDIA -> Map.of(NVIDIA, mask, "CUDA_DEVICE_ORDER", "PCI_BUS_ID");
                        case INTEL -> mask.isEmpty() ? Map.of() : Map.of(INTEL, mask);
                        case AMD -> Map.of(AMD, mask);
                        case GAUDI -> Map.of();
                    });
        }
        return masks;
    }

    /** For a machine whose GPUs are not the job's to use, such as when the job's own are simulated. */
    static Map<String, String> hidingNvidia() {
        return Map.of(NVIDIA, "");
    }
}
