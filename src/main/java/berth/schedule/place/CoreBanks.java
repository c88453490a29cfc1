package berth.schedule.place;

import berth.model.Core;
import berth.model.Device;
import berth.model.Node;
import berth.model.Topology;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A node's cores in banks, numbered from 0: one for each NUMA domain in which it has any, and one for the cores of no
 * known domain. Nodes that are alike share it.
 */
final class CoreBanks {
    /** The home of a device that is as near to one core as to any other. */
    static final int ANYWHERE = -1;

    private final Topology topology;
    private final List<Optional<Topology.Domain>> domains = new ArrayList<>();
    private final int[] byCpu;
    private final int[] homes;

    CoreBanks(Node node) {
        topology = node.topology();
        var domainsByCpu = new HashMap<Integer, Topology.Domain>();
        topology.domains().forEach(domain -> domain.cpus().forEach(cpu -> domainsByCpu.put(cpu, domain)));
        byCpu = new int
                [node.cores().stream().mapToInt(CoreBanks::firstCpu).max().orElse(0) + 1];
        for (Core core : node.cores()) {
            Optional<Topology.Domain> domain = Optional.ofNullable(domainsByCpu.get(firstCpu(core)));
            if (!domains.contains(domain)) {
                domains.add(domain);
            }
            byCpu[firstCpu(core)] = domains.indexOf(domain);
        }
        homes = topology.slots().stream()
                .mapToInt(slot ->
                        topology.domain(slot.domain()).map(this::nearest).orElse(ANYWHERE))
                .toArray();
    }

    int count() {
        return domains.size();
    }

    int of(Core core) {
        return byCpu[firstCpu(core)];
    }

    /** The bank of its own domain, or if that has no cores the nearest. */
    int home(Device device) {
        return device.index() < homes.length ? homes[device.index()] : ANYWHERE;
    }

    int distance(int home, int bank) {
        return distance(domains.get(home).orElseThrow(), bank);
    }

    private int nearest(Topology.Domain from) {
        List<Integer> byDistance = IntStream.range(0, count())
                .filter(bank -> domains.get(bank).isPresent())
                .boxed()
                .sorted(Comparator.comparingInt(bank -> distance(from, bank)))
                .toList();
        return byDistance.stream()
                .findFirst()
                .filter(first -> distance(from, first) < distance(from, byDistance.getLast()))
                .orElse(ANYWHERE);
    }

    /** Firmware may give the same distance between two domains as within one. */
    private int distance(Topology.Domain from, int bank) {
        return domains.get(bank)
                .map(to -> to.id() == from.id() ? 0 : topology.distance(from, to))
                .orElse(Integer.MAX_VALUE);
    }

    private static int firstCpu(Core core) {
        return core.cpus().getFirst();
    }
}
