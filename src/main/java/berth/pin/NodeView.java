package berth.pin;

import berth.model.Core;
import berth.model.Device;
import berth.model.Topology;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The node as one process finds it.
 *
 * @param simulated whether its cores and memory are only counted, and never bound
 * @param devices those that the process may open, whatever its masks say, each numbered as its runtime would
 * @param cores those in its affinity mask
 * @param cpuQuota how many CPUs its cgroup may keep busy; null if there is no limit
 */
public record NodeView(
        String node,
        boolean simulated,
        Topology topology,
        List<Device> devices,
        List<Core> cores,
        @Nullable Integer cpuQuota) {
    public NodeView {
        devices = List.copyOf(devices);
        cores = List.copyOf(cores);
    }
}
