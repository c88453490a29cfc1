package berth.model;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a node's CPUs, memory and devices lie to one another. It names devices by their indices, not their ids, so that
 * nodes that are alike share one; {@link Node#slotOf} starts from an id.
 *
 * @param domains the NUMA domains, by rising id; none if they are not known
 * @param sockets by rising id; none if they are not known
 * @param slots one for each device, at its index; none if nothing is known of them
 */
public record Topology(List<Domain> domains, List<Socket> sockets, List<Slot> slots) {
    public static final Topology UNKNOWN = new Topology(List.of(), List.of(), List.of());

    /**
     * A NUMA domain, which Linux calls a node.
     *
     * @param cpus all that it has, whether or not jobs may use them; none in a domain of memory alone
     * @param distances to each domain, in the order of {@link #domains}; none if they are not known
     */
    public record Domain(int id, List<Integer> cpus, boolean hasMemory, List<Integer> distances) {
        public Domain {
            cpus = List.copyOf(cpus);
            distances = List.copyOf(distances);
        }
    }

    public record Socket(int id, List<Integer> cpus) {
        public Socket {
            cpus = List.copyOf(cpus);
        }
    }

    /**
     * Where one device is plugged in.
     *
     * @param domain the id of its NUMA domain; null if that is not known
     * @param bridges from its PCI root down to the last bridge above it; none if they are not known
     */
    public record Slot(@Nullable Integer domain, List<String> bridges, List<Link> links) {
        public static final Slot UNKNOWN = new Slot(null, List.of(), List.of());

        public Slot {
            bridges = List.copyOf(bridges);
            links = List.copyOf(links);
        }

        public Optional<Link> linkTo(int peerIndex) {
            return links.stream().filter(link -> link.peer == peerIndex).findFirst();
        }
    }

    /**
     * All the direct connections to one other device, other than by PCIe. The peer has the same one back.
     *
     * @param peer its index
     * @param width how many NVLinks, XGMI links or Xe Link lanes; null if that is not known
     */
    public record Link(int peer, Fabric fabric, @Nullable Integer width) {}

    public Topology {
        domains = List.copyOf(domains);
        sockets = List.copyOf(sockets);
        slots = List.copyOf(slots);
    }

    public Topology withSlots(List<Slot> others) {
        return new Topology(domains, sockets, others);
    }

    public Slot slot(int deviceIndex) {
        return deviceIndex < slots.size() ? slots.get(deviceIndex) : Slot.UNKNOWN;
    }

    public boolean hasLinks() {
        return slots.stream().anyMatch(slot -> !slot.links.isEmpty());
    }

    public Optional<Domain> domain(@Nullable Integer id) {
        return domains.stream().filter(domain -> id != null && domain.id == id).findFirst();
    }

    public Optional<Socket> socketOfCpu(int cpu) {
        return sockets.stream().filter(socket -> socket.cpus.contains(cpu)).findFirst();
    }

    /** As Linux counts it. Where it is not known: 10 within a domain, 12 within a socket, and else 20. */
    public int distance(Domain from, Domain to) {
        if (from.distances.size() == domains.size()) {
            return from.distances.get(domains.indexOf(to));
        }
        if (from.id == to.id) {
            return 10;
        }
        Optional<Socket> socket = socketOf(from);
        return socket.isPresent() && socket.equals(socketOf(to)) ? 12 : 20;
    }

    /** Empty for a domain without CPUs. */
    public Optional<Socket> socketOf(Domain domain) {
        return domain.cpus.stream().findFirst().flatMap(this::socketOfCpu);
    }
}
