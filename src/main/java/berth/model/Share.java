package berth.model;

import java.util.List;
import java.util.Set;

/**
 * What one job, or one of its steps, holds on one node.
 *
 * @param cpus core by core, so that a slice of them keeps a core's threads together
 * @param shards if not zero, it holds only this many parts of its one device
 */
public record Share(String node, int tasks, List<Integer> cpus, Memory memory, List<Device> devices, int shards) {
    public Share {
        cpus = List.copyOf(cpus);
        devices = List.copyOf(devices);
        if (Set.copyOf(devices).size() < devices.size()) {
            throw new IllegalArgumentException("a device is held twice on " + node + ": " + devices);
        }
    }

    public List<Device> wholeDevices() {
        return shards == 0 ? devices : List.of();
    }
}
