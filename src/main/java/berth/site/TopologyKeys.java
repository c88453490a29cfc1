package berth.site;

import berth.model.CpuLists;
import berth.model.Fabric;
import berth.model.Node;
import berth.model.Text;
import berth.model.Topology;
import berth.site.toml.Section;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the keys of a [[nodes]] table that say how its CPUs and GPUs lie. */
public record TopologyKeys(Section section, Node node, int gpus) {
    public static final String DOMAINS = "numa_nodes";
    public static final String GPU_DOMAINS = "gpu_numa_nodes";
    public static final String SWITCHES = "pcie_switches";
    public static final String LINKS = "links";

    private static final Pattern GROUP = Pattern.compile("\\d{1,5}([-,]\\d{1,5}){0,99}");

    Topology read() {
        List<Integer> sizes = domainSizes();
        List<Integer> gpuDomains = gpuDomains(sizes);
        return new StatedTopology(sizes, gpuDomains, switches(gpuDomains), links()).on(node);
    }

    /** In CPUs. */
    private List<Integer> domainSizes() {
        int cpus = node.cpuCount();
        int threads = node.threadsPerCore();
        if (!section.hasList(DOMAINS)) {
            int count = section.number(DOMAINS, 1, SiteBounds.MOST_DOMAINS).orElse(node.sockets());
            if (node.cores().size() % count != 0) {
                throw section.problem(
                        DOMAINS,
                        "must divide the node's %s; for unequal ones, list the CPUs of each, as in [24, 16, 0]"
                                .formatted(Text.count(node.cores().size(), "core")));
            }
            return StatedTopology.evenSizes(cpus, count);
        }
        List<Integer> sizes = section.numbers(DOMAINS, 0, cpus).orElseThrow();
        if (sizes.size() > SiteBounds.MOST_DOMAINS) {
            throw section.problem(DOMAINS, "may list " + SiteBounds.MOST_DOMAINS + " at most");
        }
        int sum = sizes.stream().mapToInt(size -> size).sum();
        if (sum != cpus) {
            throw section.problem(DOMAINS, "lists the CPUs of each, and adds up to " + sum + " where cpus is " + cpus);
        }
        if (sizes.stream().anyMatch(size -> size % threads != 0)) {
            throw section.problem(DOMAINS, "would split a core; each count must be a multiple of " + threads);
        }
        return sizes;
    }

    private List<Integer> gpuDomains(List<Integer> sizes) {
        List<Integer> gpuDomains = section.numbers(GPU_DOMAINS, StatedTopology.NO_DOMAIN, sizes.size() - 1)
                .orElse(StatedTopology.evenGpuDomains(sizes, gpus));
        if (gpuDomains.size() != gpus) {
            throw section.problem(
                    GPU_DOMAINS,
                    "must have one number for each GPU, and has %d for %s"
                            .formatted(gpuDomains.size(), Text.count(gpus, "GPU")));
        }
        return gpuDomains;
    }

    private List<List<Integer>> switches(List<Integer> gpuDomains) {
        List<List<Integer>> switches = groups(section, SWITCHES);
        var seen = new HashSet<Integer>();
        for (List<Integer> group : switches) {
            for (int gpu : group) {
                if (!seen.add(gpu)) {
                    throw section.problem(SWITCHES, "puts GPU " + gpu + " under two switches");
                }
                if (!gpuDomains.get(gpu).equals(gpuDomains.get(group.getFirst()))) {
                    throw section.problem(
                            SWITCHES,
                            "joins GPUs %d and %d, which are on different NUMA nodes; say where each is with %s"
                                    .formatted(group.getFirst(), gpu, GPU_DOMAINS));
                }
            }
        }
        return switches;
    }

    /** For each GPU, by rising peer. */
    private List<List<Topology.Link>> links() {
        List<TreeMap<Integer, Topology.Link>> byPeer = Stream.generate(TreeMap<Integer, Topology.Link>::new)
                .limit(gpus)
                .toList();
        for (Section table : section.sections(LINKS)) {
            table.allowing("kind", "groups", "width");
            Fabric fabric = table.choice("kind", Fabric.values()).orElseThrow(() -> table.missing("kind"));
            Integer width = table.number("width", 1, SiteBounds.WIDEST_LINK).orElse(null);
            for (List<Integer> group : linkedGroups(table)) {
                for (int gpu : group) {
                    for (int peer : group) {
                        var link = new Topology.Link(peer, fabric, width);
                        if (peer != gpu
                                && !byPeer.get(gpu)
                                        .computeIfAbsent(peer, _ -> link)
                                        .equals(link)) {
                            throw table.problem(
                                    "groups",
                                    "links GPUs %d and %d, which an earlier table links in another way"
                                            .formatted(gpu, peer));
                        }
                    }
                }
            }
        }
        return byPeer.stream().map(links -> List.copyOf(links.values())).toList();
    }

    private List<List<Integer>> linkedGroups(Section table) {
        if (gpus < 2) {
            throw section.problem(LINKS, "is for nodes with 2 GPUs or more");
        }
        if (!table.has("groups")) {
            return List.of(IntStream.range(0, gpus).boxed().toList());
        }
        List<List<Integer>> groups = groups(table, "groups");
        if (groups.isEmpty()) {
            throw table.problem("groups", "is empty; leave it out to link all the GPUs");
        }
        return groups;
    }

    private List<List<Integer>> groups(Section table, String key) {
        var groups = new ArrayList<List<Integer>>();
        for (String text : table.texts(key, GROUP, "groups of GPUs, each in quotes, such as [\"0-1\", \"2,5\"]")) {
            List<Integer> group = CpuLists.parse(text)
                    .filter(members -> members.size() > 1)
                    .orElseThrow(() -> table.problem(
                            key, "has \"" + text + "\", which is not a group of 2 GPUs or more, such as \"0-1\""));
            if (group.getLast() >= gpus) {
                throw table.problem(key, "names GPU " + group.getLast() + ", and this node's are 0 to " + (gpus - 1));
            }
            groups.add(group);
        }
        return groups;
    }
}
