package berth.model;

import java.util.List;
import java.util.Objects;

/** How far a message between two devices goes over PCIe, from near to far. */
public enum Pcie {
    ONE_SWITCH,
    SWITCHES,
    HOST_BRIDGE,
    NUMA_NODE,
    SYSTEM,
    UNKNOWN;

    /**
     * A card's bridges are its root, a port of that root, and then two for each switch: the switch's upper port, which
     * all below it share, and a lower one.
     */
    public static Pcie between(Topology.Slot one, Topology.Slot other) {
        List<String> ours = one.bridges();
        List<String> theirs = other.bridges();
        int shared = 0;
        while (shared < Math.min(ours.size(), theirs.size()) && ours.get(shared).equals(theirs.get(shared))) {
            shared++;
        }
        if (shared > 1) {
            return Math.max(ours.size(), theirs.size()) - shared <= 1 ? ONE_SWITCH : SWITCHES;
        }
        boolean together = Objects.equals(one.domain(), other.domain());
        if (!together && one.domain() != null && other.domain() != null) {
            return SYSTEM;
        }
        if (shared == 1) {
            return HOST_BRIDGE;
        }
        // A machine with one NUMA node tells none for its cards.
        return together && !ours.isEmpty() && !theirs.isEmpty() ? NUMA_NODE : UNKNOWN;
    }

    public boolean staysBelowTheProcessor() {
        return this == ONE_SWITCH || this == SWITCHES;
    }
}
