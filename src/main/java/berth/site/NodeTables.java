package berth.site;

import berth.model.Device;
import berth.model.Gpus;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Topology;
import berth.site.toml.Section;
import berth.slurm.HostList;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the [[nodes]] tables. */
final class NodeTables {

    private final SimulatedHardware hardware = new SimulatedHardware();
    private final Map<String, Node> nodes = new LinkedHashMap<>();

    private final GpuTypes types;

    private final Path base;

    private NodeTables(GpuTypes types, Path base) {
        this.base = base;
        this.types = types;
    }

    static List<Node> read(Section top, GpuTypes types, Path base) {
        var tables = new NodeTables(types, base);
        top.sections("nodes").forEach(tables::add);
        if (tables.nodes.isEmpty()) {
            throw top.problem("nodes", "is missing; add a [[nodes]] table with names, cpus and memory");
        }
        tables.types.requireAllUsed();
        return List.copyOf(tables.nodes.values());
    }

    static List<String> features(Section section) {
        return section.words("features", SiteBounds.FEATURE, "[\"a100\", \"nvlink\"]");
    }

    static Optional<Integer> shardsPerGpu(Section section) {
        return section.number("shards_per_gpu", 0, SiteBounds.MOST_SHARDS_PER_GPU);
    }

    private void add(Section section) {
        section.allowing(
                "names",
                "cpus",
                "sockets",
                "threads_per_core",
                "memory",
                "gpus",
                "gpu_type",
                "gpu_vendor",
                "shards_per_gpu",
                "features",
                "scratch",
                "weight",
                "module_paths",
                TopologyKeys.DOMAINS,
                TopologyKeys.GPU_DOMAINS,
                TopologyKeys.SWITCHES,
                TopologyKeys.LINKS);
        List<String> names = section.hosts("names").orElseThrow(() -> section.missing("names"));
        Node bare = withoutGpus(section);
        List<Gpus> gpus = gpus(section);
        Node pattern = bare.withTopology(hardware.shared(new TopologyKeys(section, bare, count(gpus)).read()));
        Device.Maker maker = section.choice("gpu_vendor", Device.Maker.values()).orElse(Device.Maker.NVIDIA);
        for (String name : names) {
            if (nodes.put(
                            name,
                            pattern.with()
                                    .name(name)
                                    .devices(types.describe(SimulatedHardware.devices(name, gpus, maker)))
                                    .build())
                    != null) {
                throw section.problem("names", "repeats the node " + name);
            }
            if (nodes.size() > HostList.MOST_NAMES) {
                throw section.problem("names", "takes the site past the limit of " + HostList.MOST_NAMES + " nodes");
            }
        }
    }

    private Node withoutGpus(Section section) {
        int cpus = section.number("cpus", 1, SiteBounds.MOST_CPUS).orElseThrow(() -> section.missing("cpus"));
        int sockets = section.number("sockets", 1, cpus).orElse(1);
        int threads = section.number("threads_per_core", 1, cpus).orElse(1);
        if (cpus % (sockets * threads) != 0) {
            throw section.problem(
                    "cpus", "counts every thread of every socket, so it must be a multiple of " + sockets * threads);
        }
        return new Node(
                "",
                hardware.cores(cpus, threads),
                section.memory("memory").orElseThrow(() -> section.missing("memory")),
                List.of(),
                sockets,
                features(section),
                shardsPerGpu(section).orElse(0),
                section.memory("scratch").orElse(Memory.NONE),
                section.number("weight", 0, Integer.MAX_VALUE).orElse(1),
                EnvironmentKeys.modulePaths(section, base),
                Topology.UNKNOWN);
    }

    private static List<Gpus> gpus(Section section) {
        List<Gpus> kinds = section.hasTable("gpus")
                ? ofSeveralTypes(section)
                : List.of(new Gpus(
                        section.number("gpus", 0, SiteBounds.MOST_GPUS).orElse(0),
                        section.name("gpu_type").orElse(null)));
        int count = count(kinds);
        if (count > SiteBounds.MOST_GPUS) {
            throw section.problem(
                    "gpus", "adds up to " + count + ", and a node may have " + SiteBounds.MOST_GPUS + " at most");
        }
        for (String key : List.of(
                "gpu_type",
                "gpu_vendor",
                "shards_per_gpu",
                TopologyKeys.GPU_DOMAINS,
                TopologyKeys.SWITCHES,
                TopologyKeys.LINKS)) {
            if (count == 0 && section.has(key)) {
                throw section.problem(key, "is for nodes with GPUs; say how many, as in: gpus = 4");
            }
        }
        return kinds;
    }

    private static List<Gpus> ofSeveralTypes(Section section) {
        if (section.has("gpu_type")) {
            throw section.problem("gpu_type", "must be left out where gpus names the types");
        }
        Section counts = section.section("gpus", "{ a100 = 2, v100 = 2 }").orElseThrow();
        var kinds = new ArrayList<Gpus>();
        for (String type : counts.keys()) {
            if (!Section.NAME.matcher(type).matches() || counts.hasTable(type)) {
                throw counts.problem(type, "is not a type of GPU; write each as in { a100 = 2, \"1g.5gb\" = 7 }");
            }
            kinds.add(new Gpus(counts.number(type, 1, SiteBounds.MOST_GPUS).orElseThrow(), type));
        }
        return kinds;
    }

    private static int count(List<Gpus> kinds) {
        return kinds.stream().mapToInt(Gpus::count).sum();
    }
}
