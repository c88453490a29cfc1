package berth.model;

import static java.util.stream.Collectors.joining;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One machine.
 *
 * @param features those that are stated for it; its devices bring more
 * @param shardsPerGpu how many parts {@code --gres=shard} may divide each GPU into; zero if it may not
 * @param scratch the size of its temporary disk, which {@code --tmp} is compared with
 * @param weight among nodes that would do, the lightest is taken
 * @param modulePaths the absolute folders of the modules that it has beside the site's
 */
@RecordBuilder
public record Node(
        String name,
        List<Core> cores,
        Memory memory,
        List<Device> devices,
        int sockets,
        List<String> features,
        int shardsPerGpu,
        Memory scratch,
        int weight,
        List<String> modulePaths,
        Topology topology)
        implements NodeBuilder.With {
    public Node {
        cores = List.copyOf(cores);
        devices = List.copyOf(devices);
        features = List.copyOf(features);
        modulePaths = List.copyOf(modulePaths);
    }

    public static Node of(String name, List<Core> cores, Memory memory, List<Device> devices) {
        return new Node(name, cores, memory, devices, 1, List.of(), 0, Memory.NONE, 1, List.of(), Topology.UNKNOWN);
    }

    /** Without the devices that have these ids. */
    public Node without(Set<String> deviceIds) {
        return withDevices(devices.stream()
                .filter(device -> !deviceIds.contains(device.id()))
                .toList());
    }

    /** Goes by the id, since a device's index may have changed since it was granted. */
    public Topology.Slot slotOf(Device device) {
        return devices.stream()
                .filter(own -> own.id().equals(device.id()))
                .findFirst()
                .map(own -> topology.slot(own.index()))
                .orElse(Topology.Slot.UNKNOWN);
    }

    public boolean has(String feature) {
        return features.contains(feature) || devices.stream().anyMatch(device -> Features.has(device, feature));
    }

    /** With its devices'. */
    public List<String> allFeatures() {
        return Stream.concat(features.stream(), Features.of(devices).stream())
                .distinct()
                .toList();
    }

    public int cpuCount() {
        return Core.cpuCount(cores);
    }

    public int coresPerSocket() {
        return Math.max(1, cores.size() / sockets);
    }

    public int threadsPerCore() {
        return cores.getFirst().cpus().size();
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
