package berth.model;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Objects;

public record Node(String name, List<Core> cores, Memory memory, List<Device> devices) {
    public Node {
        cores = List.copyOf(cores);
        devices = List.copyOf(devices);
    }

    public int cpuCount() {
        int count = 0;
        for (Core core : cores) {
            count += core.cpus().size();
        }
        return count;
    }

    /** "64 CPUs, 250G of memory and 4 GPUs (a100)". */
    public String describe() {
        String types = devices.stream()
                .map(Device::type)
                .filter(Objects::nonNull)
                .distinct()
                .collect(joining(", "));
        String gpus = devices.isEmpty() ? "no GPU" : Text.count(devices.size(), "GPU");
        return "%s, %s of memory and %s%s"
                .formatted(Text.count(cpuCount(), "CPU"), memory, gpus, types.isEmpty() ? "" : " (" + types + ")");
    }
}
