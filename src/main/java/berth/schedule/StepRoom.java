package berth.schedule;

import berth.model.Allocation;
import berth.model.Device;
import berth.model.Memory;
import berth.model.Share;
import berth.model.Step;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a step could have on one of its job's nodes, beside the steps that already run there. */
record StepRoom(Share whole, List<Integer> cpus, List<Device> devices, int shards) {
    /** One for each of the job's nodes, with only the devices of this type. */
    static List<StepRoom> of(Allocation job, List<Step> rivals, @Nullable String gpuType) {
        Map<String, List<Share>> taken = rivals.stream()
                .flatMap(step -> step.allocation().shares().stream())
                .collect(Collectors.groupingBy(Share::node));
        return job.shares().stream()
                .map(whole -> of(whole, taken.getOrDefault(whole.node(), List.of()), gpuType))
                .toList();
    }

    private static StepRoom of(Share whole, List<Share> taken, @Nullable String gpuType) {
        var cpus = new LinkedHashSet<>(whole.cpus());
        var devices = new ArrayList<>(whole.wholeDevices());
        devices.removeIf(device -> !device.isOfType(gpuType));
        int shards = whole.shards();
        for (Share other : taken) {
            other.cpus().forEach(cpus::remove);
            devices.removeAll(other.devices());
            shards -= other.shards();
        }
        return new StepRoom(whole, List.copyOf(cpus), devices, shards);
    }

    String node() {
        return whole.node();
    }

    boolean hasAllItsCpus() {
        return cpus.size() == whole.cpus().size();
    }

    Share take(int tasks, int cpuCount, Memory memory, int gpuCount, int shardCount) {
        List<Device> taken = shardCount > 0 ? whole.devices() : devices.subList(0, gpuCount);
        return new Share(node(), tasks, cpus.subList(0, cpuCount), memory, taken, shardCount);
    }
}
