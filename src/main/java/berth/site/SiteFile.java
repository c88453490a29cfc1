package berth.site;

import berth.model.Core;
import berth.model.Device;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Partition;
import berth.model.Policy;
import berth.model.Problem;
import berth.model.Site;
import berth.model.TimeLimit;
import berth.slurm.HostList;
import berth.slurm.Sizes;
import berth.slurm.Times;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Reads a site of simulated nodes. docs/site-files.md describes the format. */
public final class SiteFile {
    private static final Memory DEFAULT_MEMORY_PER_CPU = new Memory(1024);
    private static final int MOST_CPUS = 4096;
    private static final int MOST_GPUS = 64;

    private SiteFile() {}

    public static Site read(Path file) {
        Section top = Section.read(file)
                .allowing("version", "name", "default_memory_per_cpu", "kill_wait_seconds", "nodes", "partitions");
        var nodes = new LinkedHashMap<String, Node>();
        for (Section section : top.sections("nodes")) {
            addNodes(section, nodes);
        }
        if (nodes.isEmpty()) {
            throw top.problem("nodes", "is missing; add a [[nodes]] table with names, cpus and memory");
        }
        return new Site(
                name(top, "name").orElse("rehearsal"),
                true,
                List.copyOf(nodes.values()),
                partitions(top, List.copyOf(nodes.keySet())),
                memory(top, "default_memory_per_cpu").orElse(DEFAULT_MEMORY_PER_CPU),
                LocalSettings.killWait(top),
                Policy.DEFAULT,
                List.of());
    }

    private static void addNodes(Section section, Map<String, Node> nodes) {
        section.allowing("names", "cpus", "memory", "gpus", "gpu_type");
        int cpus = section.number("cpus", 1, MOST_CPUS).orElseThrow(() -> section.missing("cpus"));
        List<Core> cores = List.copyOf(
                IntStream.range(0, cpus).mapToObj(cpu -> new Core(List.of(cpu))).toList());
        Memory memory = memory(section, "memory").orElseThrow(() -> section.missing("memory"));
        int gpus = section.number("gpus", 0, MOST_GPUS).orElse(0);
        String type = name(section, "gpu_type")
                .map(name -> name.toLowerCase(Locale.ROOT))
                .orElse(null);
        for (String name : hosts(section, "names").orElseThrow(() -> section.missing("names"))) {
            List<Device> devices = IntStream.range(0, gpus)
                    .mapToObj(index -> new Device("simulated-" + name + "-" + index, index, type, Device.Maker.NVIDIA))
                    .toList();
            if (nodes.put(name, Node.of(name, cores, memory, devices)) != null) {
                throw section.problem("names", "repeats the node " + name);
            }
            if (nodes.size() > HostList.MOST_NAMES) {
                throw section.problem("names", "takes the site past the limit of " + HostList.MOST_NAMES + " nodes");
            }
        }
    }

    private static List<Partition> partitions(Section top, List<String> nodes) {
        List<Section> sections = top.sections("partitions");
        if (sections.isEmpty()) {
            return List.of(LocalSettings.onlyPartition(nodes));
        }
        List<Section> marked =
                sections.stream().filter(section -> section.flag("default")).toList();
        if (marked.size() > 1) {
            throw marked.get(1).problem("default", "is true, but only one partition can be the default");
        }
        Section chosen = marked.isEmpty() ? sections.getFirst() : marked.getFirst();
        var partitions = new LinkedHashMap<String, Partition>();
        for (Section section : sections) {
            Partition partition = partition(section, section.equals(chosen), nodes);
            if (partitions.put(partition.name(), partition) != null) {
                throw section.problem("name", "repeats the partition " + partition.name());
            }
        }
        return List.copyOf(partitions.values());
    }

    private static Partition partition(Section section, boolean isDefault, List<String> allNodes) {
        section.allowing("name", "nodes", "default", "max_time", "default_time");
        List<String> nodes = hosts(section, "nodes").orElse(allNodes);
        Set<String> known = Set.copyOf(allNodes);
        for (String node : nodes) {
            if (!known.contains(node)) {
                throw section.problem("nodes", "names " + node + ", which no [[nodes]] table has");
            }
        }
        TimeLimit maxTime = time(section, "max_time").orElse(TimeLimit.UNLIMITED);
        TimeLimit defaultTime = time(section, "default_time").orElse(maxTime);
        if (defaultTime.exceeds(maxTime)) {
            throw section.problem("default_time", "is longer than max_time");
        }
        String name = name(section, "name").orElseThrow(() -> section.missing("name"));
        return Partition.of(name, nodes, isDefault).withMaxTime(maxTime).withDefaultTime(defaultTime);
    }

    private static Optional<String> name(Section section, String key) {
        return section.parsed(
                key,
                text -> Optional.of(text).filter(name -> name.matches("[\\w.-]{1,64}")),
                "up to 64 letters, digits, dots, dashes and underscores, in quotes");
    }

    private static Optional<List<String>> hosts(Section section, String key) {
        return section.text(key).map(list -> {
            try {
                return HostList.expand(list);
            } catch (Problem problem) {
                throw section.problem(key, "is wrong: " + problem.getMessage());
            }
        });
    }

    private static Optional<Memory> memory(Section section, String key) {
        return section.parsed(
                key, text -> Sizes.tryParse(text).filter(size -> size.exceeds(Memory.NONE)), "a size such as \"256G\"");
    }

    private static Optional<TimeLimit> time(Section section, String key) {
        return section.parsed(key, Times::tryParseLimit, "a time such as \"12:00:00\" or \"2-00:00:00\"");
    }
}
