package berth.schedule.place;

import static java.util.Objects.requireNonNullElse;

import berth.model.Device;
import berth.model.Pcie;
import berth.model.Topology;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/**
 * How close each two devices of a node are, by their indices, as numbers to add up over the pairs of a group.
 *
 * @param domains each device's NUMA domain, where that counts
 */
@SuppressWarnings("ArrayRecordComponent") // Searches read these millions of times, and never compare them.
record Closeness(long[][] links, long[][] pcie, int[] domains) {
    // In a group of up to 16, one pair of any rank outweighs all the pairs of the ranks below it.
    private static final long SOCKET = 1;
    private static final long DOMAIN = SOCKET << 7;
    private static final long ONE_SWITCH = DOMAIN << 7;
    private static final long SWITCHES = ONE_SWITCH << 7;
    private static final long LANE = SWITCHES << 7;
    private static final int MOST_LANES = 127;
    private static final long LINK = LANE << 14;

    static Closeness of(Topology topology) {
        List<Topology.Slot> slots = topology.slots();
        List<Optional<Integer>> sockets = slots.stream()
                .map(slot -> topology.domain(slot.domain())
                        .flatMap(topology::socketOf)
                        .map(Topology.Socket::id))
                .toList();
        long[][] pcie = new long[slots.size()][slots.size()];
        for (int one = 0; one < slots.size(); one++) {
            for (int other = 0; other < one; other++) {
                boolean oneSocket =
                        sockets.get(one).isPresent() && sockets.get(one).equals(sockets.get(other));
                pcie[one][other] = overPcie(slots.get(one), slots.get(other)) + (oneSocket ? SOCKET : 0);
                pcie[other][one] = pcie[one][other];
            }
        }
        return new Closeness(
                links(slots, link -> LINK + LANE * Math.min(requireNonNullElse(link.width(), 0), MOST_LANES)),
                pcie,
                slots.stream()
                        .mapToInt(slot -> requireNonNullElse(slot.domain(), -1))
                        .toArray());
    }

    /** Counts 1 for a linked pair, and nothing else. */
    static Closeness ofLinks(Topology topology) {
        return new Closeness(links(topology.slots(), _ -> 1), new long[0][], new int[0]);
    }

    /** Zero unless they are linked. */
    long link(Device one, Device other) {
        return lookUp(links, one, other);
    }

    long pcie(Device one, Device other) {
        return lookUp(pcie, one, other);
    }

    /** By the way that their traffic takes. */
    long route(Device one, Device other) {
        long link = link(one, other);
        return link > 0 ? link : pcie(one, other);
    }

    /** Whether either could stand in for the other, in any group of these. */
    boolean areAlike(Device one, Device other, List<Device> among) {
        if (domain(one) != domain(other)) {
            return false;
        }
        for (Device third : among) {
            if (third.index() != one.index()
                    && third.index() != other.index()
                    && (link(one, third) != link(other, third) || pcie(one, third) != pcie(other, third))) {
                return false;
            }
        }
        return true;
    }

    private int domain(Device device) {
        return device.index() < domains.length ? domains[device.index()] : -1;
    }

    private static long[][] links(List<Topology.Slot> slots, ToLongFunction<Topology.Link> worth) {
        long[][] links = new long[slots.size()][slots.size()];
        for (int one = 0; one < slots.size(); one++) {
            for (Topology.Link link : slots.get(one).links()) {
                links[one][link.peer()] = worth.applyAsLong(link);
            }
        }
        return links;
    }

    private static long overPcie(Topology.Slot one, Topology.Slot other) {
        Pcie way = Pcie.between(one, other);
        return (way.staysBelowTheProcessor() ? SWITCHES : 0)
                + (way == Pcie.ONE_SWITCH ? ONE_SWITCH : 0)
                + (one.domain() != null && one.domain().equals(other.domain()) ? DOMAIN : 0);
    }

    private static long lookUp(long[][] table, Device one, Device other) {
        return Math.max(one.index(), other.index()) < table.length ? table[one.index()][other.index()] : 0;
    }
}
