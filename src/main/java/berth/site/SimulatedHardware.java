package berth.site;

import berth.model.Core;
import berth.model.Device;
import berth.model.Gpus;
import berth.model.Topology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** Makes the cores and GPUs of simulated nodes. Nodes that are alike share one list of cores, and one topology. */
public final class SimulatedHardware {

    private record Layout(int cpus, int threads) {}

    private final Map<Layout, List<Core>> cores = new HashMap<>();
    private final Map<Topology, Topology> topologies = new HashMap<>();

    /** As in Slurm, a core's threads have consecutive numbers. */
    public List<Core> cores(int cpus, int threads) {
        return cores.computeIfAbsent(
                new Layout(cpus, threads),
                _ -> List.copyOf(IntStream.range(0, cpus / threads)
                        .mapToObj(core -> new Core(IntStream.range(core * threads, (core + 1) * threads)
                                .boxed()
                                .toList()))
                        .toList()));
    }

    Topology shared(Topology topology) {
        return topologies.computeIfAbsent(topology, _ -> topology);
    }

    public static List<Device> devices(String node, List<Gpus> kinds, Device.Maker maker) {
        var devices = new ArrayList<Device>();
        for (Gpus kind : kinds) {
            String type = kind.type() == null ? null : kind.type().toLowerCase(Locale.ROOT);
            for (int i = 0; i < kind.count(); i++) {
                devices.add(Device.of("simulated-" + node + "-" + devices.size(), devices.size(), type, maker));
            }
        }
        return devices;
    }
}
