package berth.model;

import java.util.List;
import java.util.Set;

/** What one job, or one of its steps, holds on one node. */
public record Share(String node, int tasks, List<Integer> cpus, Memory memory, List<Device> devices) {
    public Share {
        cpus = List.copyOf(cpus);
        devices = List.copyOf(devices);
        if (Set.copyOf(devices).size() < devices.size()) {
            throw new IllegalArgumentException("a device is held twice on " + node + ": " + devices);
        }
    }
}
