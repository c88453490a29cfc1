package berth.cli.device;

import static java.util.Objects.requireNonNull;

import berth.device.Card;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The best way from one device or tile to another on the same node.
 *
 * @param width how many NVLinks or Xe Link lanes; null for other kinds, or if it is not known
 */
record Route(Kind kind, @Nullable Integer width) {
    /** From near to far. Where nvidia-smi or xpumcli has a sign for one, it is the same here. */
    enum Kind {
        SELF("X", "itself"),
        SAME_CARD("CARD", "parts of one card: tiles, MIG instances or partitions"),
        NVLINK("NV", "NVLink; the number counts the links"),
        XELINK("XL", "Xe Link; the number counts the lanes"),
        XELINK_INDIRECT("XL*", "Xe Link, by way of another tile"),
        XGMI("XGMI", "AMD's Infinity Fabric"),
        ROCE("ROCE", "the cards' own Ethernet ports"),
        PCIE_SWITCH("PIX", "PCIe, through one switch"),
        PCIE_SWITCHES("PXB", "PCIe, through several switches"),
        PCIE_HOST_BRIDGE("PHB", "PCIe, through one of the processor's host bridges"),
        NUMA_NODE("NODE", "PCIe, between host bridges of one NUMA node"),
        SYSTEM("SYS", "PCIe, and the link between NUMA nodes"),
        UNKNOWN("-", "not known");

        final String sign;
        final String meaning;

        Kind(String sign, String meaning) {
            this.sign = sign;
            this.meaning = meaning;
        }
    }

    /** A whole card, or with a number one of its tiles. */
    record End(Card card, @Nullable Integer tile) {
        private boolean includes(@Nullable Integer linkedTile) {
            return tile == null || linkedTile == null || tile.equals(linkedTile);
        }
    }

    static Route between(End from, End to) {
        if (from.card.id().equals(to.card.id())) {
            return of(Objects.equals(from.tile, to.tile) ? Kind.SELF : Kind.SAME_CARD);
        }
        if (same(from.card.parent(), to.card.parent()) || same(from.card.busId(), to.card.busId())) {
            return of(Kind.SAME_CARD);
        }
        // A card that cannot be read may still be named by its peer.
        return linked(from, to)
                .or(() -> linked(to, from))
                .orElseGet(() -> of(overPcie(from.card.locality(), to.card.locality())));
    }

    /** "NV12", "SYS". */
    String sign() {
        return width == null ? kind.sign : kind.sign + width;
    }

    private static Optional<Route> linked(End from, End to) {
        List<Card.Link> ofCards = from.card.links().stream()
                .filter(link -> link.peer().equals(to.card.id()))
                .toList();
        List<Card.Link> direct = ofCards.stream()
                .filter(link -> from.includes(link.tile()) && to.includes(link.peerTile()))
                .toList();
        if (direct.isEmpty()) {
            return ofCards.isEmpty() ? Optional.empty() : Optional.of(of(Kind.XELINK_INDIRECT));
        }
        Integer width = direct.stream().map(Card.Link::width).anyMatch(Objects::isNull)
                ? null
                : direct.stream().mapToInt(link -> requireNonNull(link.width())).sum();
        return Optional.of(
                switch (direct.getFirst().kind()) {
                    case NVLINK -> new Route(Kind.NVLINK, width);
                    case XELINK -> new Route(Kind.XELINK, width);
                    case XGMI -> of(Kind.XGMI);
                    case ROCE -> of(Kind.ROCE);
                });
    }

    /**
     * A card's bridges are its root, a port of that root, and then two for each switch: the switch's upper port, which
     * all below it share, and a lower one.
     */
    private static Kind overPcie(Card.Locality one, Card.Locality other) {
        List<String> ours = one.bridges();
        List<String> theirs = other.bridges();
        int shared = 0;
        while (shared < Math.min(ours.size(), theirs.size()) && ours.get(shared).equals(theirs.get(shared))) {
            shared++;
        }
        if (shared > 1) {
            return Math.max(ours.size(), theirs.size()) - shared <= 1 ? Kind.PCIE_SWITCH : Kind.PCIE_SWITCHES;
        }
        if (one.numaNode() != null && other.numaNode() != null && !same(one.numaNode(), other.numaNode())) {
            return Kind.SYSTEM;
        }
        if (shared == 1) {
            return Kind.PCIE_HOST_BRIDGE;
        }
        // A machine with one NUMA node tells none for its cards.
        boolean placed = !ours.isEmpty() && !theirs.isEmpty() && Objects.equals(one.numaNode(), other.numaNode());
        return placed ? Kind.NUMA_NODE : Kind.UNKNOWN;
    }

    private static boolean same(@Nullable Object one, @Nullable Object other) {
        return one != null && one.equals(other);
    }

    private static Route of(Kind kind) {
        return new Route(kind, null);
    }
}
