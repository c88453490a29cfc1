package berth.pin;

import berth.model.Core;
import berth.model.Device;
import berth.model.Topology;
import berth.model.Topology.Domain;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is near what on one node. Things of which nothing is known are all equally far. */
public final class Nearness {
    static final int UNKNOWN = Integer.MAX_VALUE;

    /** The cores of one domain, or of none that is known. */
    record Group(@Nullable Domain domain, List<Core> cores) {}

    private final Topology topology;
    private final Map<Integer, Domain> domainsByCpu = new HashMap<>();

    public Nearness(Topology topology) {
        this.topology = topology;
        topology.domains().forEach(domain -> domain.cpus().forEach(cpu -> domainsByCpu.putIfAbsent(cpu, domain)));
    }

    /** Those of the devices that are nearest to any of the CPUs. */
    public List<Device> closest(List<Integer> cpus, List<Device> devices) {
        List<Domain> domains = domainsOf(cpus);
        return least(devices, device -> distance(List.of(device), domains));
    }

    /** For each domain of these CPUs its own id, or if it has no memory those of the nearest that have. */
    public List<Integer> memoryFor(List<Integer> cpus) {
        List<Domain> withMemory =
                topology.domains().stream().filter(Domain::hasMemory).toList();
        return domainsOf(cpus).stream()
                .flatMap(own -> own.hasMemory()
                        ? Stream.of(own)
                        : least(withMemory, other -> topology.distance(own, other)).stream())
                .map(Domain::id)
                .distinct()
                .sorted()
                .toList();
    }

    /** The same cores, with those nearest to any of the devices first. */
    public List<Core> nearestFirst(List<Core> cores, List<Device> devices) {
        return groups(cores).stream()
                .sorted(Comparator.comparingInt(group -> distance(devices, group)))
                .flatMap(group -> group.cores.stream())
                .toList();
    }

    /** The same cells, ordered so that each goes to a rank whose CPUs are near it, as far as that can be done. */
    List<Cell> matched(List<Cell> cells, List<List<Integer>> cpusByRank) {
        List<List<Domain>> domains = cpusByRank.stream().map(this::domainsOf).toList();
        var reaches = new TreeSet<Integer>();
        Set.copyOf(domains).forEach(own -> cells.forEach(cell -> reaches.add(distance(List.of(cell.device()), own))));
        var left = new ArrayList<>(cells);
        var byRank = new TreeMap<Integer, Cell>();
        for (int reach : reaches) {
            for (int rank = 0; rank < domains.size(); rank++) {
                for (int i = 0; i < left.size() && !byRank.containsKey(rank); i++) {
                    if (distance(List.of(left.get(i).device()), domains.get(rank)) == reach) {
                        byRank.put(rank, left.remove(i));
                    }
                }
            }
        }
        return List.copyOf(byRank.values());
    }

    Topology topology() {
        return topology;
    }

    Optional<Domain> homeOf(Device device) {
        return topology.domain(topology.slot(device.index()).domain());
    }

    List<Domain> domainsOf(List<Integer> cpus) {
        Map<Integer, Domain> byId = new TreeMap<>();
        cpus.stream().map(domainsByCpu::get).filter(Objects::nonNull).forEach(domain -> byId.put(domain.id(), domain));
        return List.copyOf(byId.values());
    }

    /** By rising id of their domains. */
    List<Group> groups(List<Core> cores) {
        var byId = new TreeMap<Integer, Group>();
        for (Core core : cores) {
            Domain domain = domainsByCpu.get(core.cpus().getFirst());
            byId.computeIfAbsent(domain == null ? UNKNOWN : domain.id(), _ -> new Group(domain, new ArrayList<>()))
                    .cores
                    .add(core);
        }
        return List.copyOf(byId.values());
    }

    int distance(List<Device> devices, Group group) {
        return distance(devices, group.domain == null ? List.of() : List.of(group.domain));
    }

    /** The shortest from any of the devices to any of the domains. Firmware may give 10 between two, so own is 0. */
    int distance(List<Device> devices, List<Domain> domains) {
        int shortest = UNKNOWN;
        for (Domain home :
                devices.stream().flatMap(device -> homeOf(device).stream()).toList()) {
            for (Domain domain : domains) {
                shortest = Math.min(shortest, home.id() == domain.id() ? 0 : topology.distance(home, domain));
            }
        }
        return shortest;
    }

    /** Whether the node has cores nearer to the device than any of these. */
    boolean isFar(Device device, List<Integer> cpus) {
        List<Domain> withCpus = topology.domains().stream()
                .filter(domain -> !domain.cpus().isEmpty())
                .toList();
        return distance(List.of(device), domainsOf(cpus)) > distance(List.of(device), withCpus);
    }

    private static <T> List<T> least(List<T> things, ToIntFunction<T> measure) {
        int least = things.stream().mapToInt(measure).min().orElse(0);
        return things.stream()
                .filter(thing -> measure.applyAsInt(thing) == least)
                .toList();
    }
}
