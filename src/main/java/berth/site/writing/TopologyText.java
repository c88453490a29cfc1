package berth.site.writing;

import berth.model.CpuLists;
import berth.model.Device;
import berth.model.Fabric;
import berth.model.Node;
import berth.model.Pcie;
import berth.model.Topology;
import berth.site.SiteBounds;
import berth.site.StatedTopology;
import berth.site.TopologyKeys;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A node's topology as the values of {@link TopologyKeys}, leaving out what the defaults give. A discovered machine's
 * CPUs and NUMA nodes are numbered afresh, and its switches below switches become one.
 *
 * @param sockets as the table states them, like {@code threads}
 * @param gpus in the order in which the table lists them
 */
record TopologyText(Node node, int sockets, int threads, List<Device> gpus) {
    private record Kind(Fabric fabric, @Nullable Integer width) {}

    Map<String, Object> keys() {
        var keys = new LinkedHashMap<String, Object>();
        List<Integer> sizes = domainSizes();
        if (canBeStated(sizes)) {
            if (!sizes.equals(StatedTopology.evenSizes(node.cpuCount(), sockets))) {
                keys.put(TopologyKeys.DOMAINS, Set.copyOf(sizes).size() == 1 ? sizes.size() : sizes);
            }
            List<Integer> gpuDomains = gpus.stream().map(this::domainOf).toList();
            if (!node.topology().slots().isEmpty()
                    && !gpuDomains.equals(StatedTopology.evenGpuDomains(sizes, gpus.size()))) {
                keys.put(TopologyKeys.GPU_DOMAINS, gpuDomains);
            }
            keys.put(TopologyKeys.SWITCHES, switches());
        }
        keys.put(TopologyKeys.LINKS, links());
        keys.values().removeIf(List.of()::equals);
        return keys;
    }

    private List<Integer> domainSizes() {
        var own = new BitSet();
        node.cores().forEach(core -> core.cpus().forEach(own::set));
        return node.topology().domains().stream()
                .map(domain -> (int) domain.cpus().stream().filter(own::get).count())
                .toList();
    }

    private boolean canBeStated(List<Integer> sizes) {
        return sizes.size() <= SiteBounds.MOST_DOMAINS
                && sizes.stream().mapToInt(size -> size).sum() == node.cpuCount()
                && sizes.stream().allMatch(size -> size % threads == 0);
    }

    private int domainOf(Device gpu) {
        Topology topology = node.topology();
        Topology.Slot slot = topology.slot(gpu.index());
        boolean onTheOnlyOne = topology.domains().size() == 1 && !slot.bridges().isEmpty();
        return topology.domain(slot.domain())
                .map(topology.domains()::indexOf)
                .orElse(onTheOnlyOne ? 0 : StatedTopology.NO_DOMAIN);
    }

    private List<String> switches() {
        return gpus.stream()
                .map(this::underTheSwitchOf)
                .filter(group -> group.size() > 1)
                .distinct()
                .map(CpuLists::format)
                .toList();
    }

    private List<Integer> underTheSwitchOf(Device gpu) {
        Topology.Slot slot = node.topology().slot(gpu.index());
        return IntStream.range(0, gpus.size())
                .filter(other -> Objects.equals(slot.domain(), slot(other).domain())
                        && Pcie.between(slot, slot(other)).staysBelowTheProcessor())
                .boxed()
                .toList();
    }

    private List<Map<String, Object>> links() {
        var groups = new LinkedHashMap<Kind, List<List<Integer>>>();
        for (int gpu = 0; gpu < gpus.size(); gpu++) {
            for (int peer = gpu + 1; peer < gpus.size(); peer++) {
                List<Integer> pair = List.of(gpu, peer);
                between(gpu, peer).ifPresent(kind -> {
                    List<List<Integer>> ofKind = groups.computeIfAbsent(kind, _ -> new ArrayList<>());
                    if (ofKind.stream().noneMatch(group -> group.containsAll(pair))) {
                        ofKind.add(grown(pair, kind));
                    }
                });
            }
        }
        return groups.entrySet().stream()
                .map(entry -> table(entry.getKey(), entry.getValue()))
                .toList();
    }

    /** With every other GPU that is linked to all of the group in this way. */
    private List<Integer> grown(List<Integer> pair, Kind kind) {
        var group = new ArrayList<>(pair);
        IntStream.range(0, gpus.size()).forEach(other -> {
            if (group.stream().allMatch(member -> between(member, other).equals(Optional.of(kind)))) {
                group.add(other);
            }
        });
        return group;
    }

    private Map<String, Object> table(Kind kind, List<List<Integer>> groups) {
        var table = new LinkedHashMap<String, Object>();
        table.put("kind", kind.fabric);
        if (groups.getFirst().size() < gpus.size()) {
            table.put("groups", groups.stream().map(CpuLists::format).toList());
        }
        if (kind.width != null) {
            table.put("width", Math.clamp(kind.width, 1, SiteBounds.WIDEST_LINK));
        }
        return table;
    }

    private Optional<Kind> between(int gpu, int peer) {
        return slot(gpu).linkTo(gpus.get(peer).index()).map(link -> new Kind(link.fabric(), link.width()));
    }

    private Topology.Slot slot(int gpu) {
        return node.topology().slot(gpus.get(gpu).index());
    }
}
