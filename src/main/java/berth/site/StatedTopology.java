package berth.site;

import berth.model.Node;
import berth.model.Topology;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * All that a site can say of a simulated node's topology. Domains and sockets take the CPUs in order.
 *
 * @param domainSizes in CPUs
 * @param gpuDomains each GPU's domain
 * @param switches the GPUs under each
 * @param links each GPU's, by rising peer
 */
public record StatedTopology(
        List<Integer> domainSizes,
        List<Integer> gpuDomains,
        List<List<Integer>> switches,
        List<List<Topology.Link>> links) {
    /** As sysfs has it for a device whose NUMA node is not known. */
    public static final int NO_DOMAIN = -1;

    public static List<Integer> evenSizes(int cpus, int parts) {
        return Collections.nCopies(parts, cpus / parts);
    }

    /** The GPUs in order, spread over the domains that have CPUs. */
    public static List<Integer> evenGpuDomains(List<Integer> sizes, int gpus) {
        return spread(
                gpus,
                IntStream.range(0, sizes.size())
                        .filter(id -> sizes.get(id) > 0)
                        .boxed()
                        .toList());
    }

    public static List<Integer> spread(int gpus, List<Integer> domains) {
        return IntStream.range(0, gpus)
                .mapToObj(gpu -> domains.get(gpu * domains.size() / gpus))
                .toList();
    }

    public Topology on(Node node) {
        List<List<Integer>> domains = consecutive(domainSizes);
        List<List<Integer>> sockets = consecutive(evenSizes(node.cpuCount(), node.sockets()));
        return new Topology(
                IntStream.range(0, domains.size())
                        .mapToObj(id -> new Topology.Domain(id, domains.get(id), true, List.of()))
                        .toList(),
                IntStream.range(0, sockets.size())
                        .mapToObj(id -> new Topology.Socket(id, sockets.get(id)))
                        .toList(),
                IntStream.range(0, gpuDomains.size()).mapToObj(this::slot).toList());
    }

    /** Each switch, and each GPU that is under none, has a host bridge of its own. */
    private Topology.Slot slot(int gpu) {
        int domain = gpuDomains.get(gpu);
        List<String> bridges = switches.stream()
                .filter(group -> group.contains(gpu))
                .findFirst()
                .map(group -> List.of("root" + group.getFirst(), "port", "switch", "port" + gpu))
                .orElse(domain == NO_DOMAIN ? List.of() : List.of("root" + gpu, "port"));
        return new Topology.Slot(domain == NO_DOMAIN ? null : domain, bridges, links.get(gpu));
    }

    private static List<List<Integer>> consecutive(List<Integer> sizes) {
        var parts = new ArrayList<List<Integer>>();
        int first = 0;
        for (int size : sizes) {
            parts.add(IntStream.range(first, first + size).boxed().toList());
            first += size;
        }
        return parts;
    }
}
