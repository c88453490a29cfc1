package berth.slurm;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import berth.model.CpuLists;
import berth.model.Device;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Lists of GPUs in Slurm's words. */
public final class GpuText {
    private GpuText() {}

    /** By "gpu", or "gpu:a100" for those that have a type, in the order of the list. */
    public static Map<String, List<Device>> byKind(List<Device> devices) {
        return devices.stream()
                .collect(groupingBy(
                        device -> device.type() == null ? "gpu" : "gpu:" + device.type(),
                        LinkedHashMap::new,
                        toList()));
    }

    /** "0,1,2,5". */
    public static String indices(List<Device> devices) {
        return devices.stream().map(device -> Integer.toString(device.index())).collect(joining(","));
    }

    /** "0-2,5". */
    public static String ranges(List<Device> devices) {
        return CpuLists.format(devices.stream().map(Device::index).toList());
    }
}
