package berth.cli.device;

import berth.device.Card;
import berth.device.Wiring;
import berth.model.Pcie;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The best way from one device or tile to another on the same node.
 *
 * @param width how many NVLinks, XGMI links or Xe Link lanes; null for other kinds, or if it is not known
 */
public record Route(Kind kind, @Nullable Integer width) {
    /** From near to far. Where nvidia-smi or xpumcli has a sign for one, it is the same here. */
    public enum Kind {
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

        private final String sign;
        private final String meaning;

        Kind(String sign, String meaning) {
            this.sign = sign;
            this.meaning = meaning;
        }

        public String sign() {
            return sign;
        }

        public String meaning() {
            return meaning;
        }
    }

    /** A whole card, or with a number one of its tiles. */
    public record End(Card card, @Nullable Integer tile) {
        private boolean includes(@Nullable Integer linkedTile) {
            return tile == null || linkedTile == null || tile.equals(linkedTile);
        }
    }

    public static Route between(End from, End to) {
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
    public String sign() {
        return width == null ? kind.sign : kind.sign + width;
    }

    private static Optional<Route> linked(End from, End to) {
        List<Card.Link> ofCards = from.card.linksTo(to.card);
        List<Card.Link> direct = ofCards.stream()
                .filter(link -> from.includes(link.tile()) && to.includes(link.peerTile()))
                .toList();
        if (direct.isEmpty()) {
            return ofCards.isEmpty() ? Optional.empty() : Optional.of(of(Kind.XELINK_INDIRECT));
        }
        Integer width = Wiring.width(direct);
        return Optional.of(
                switch (direct.getFirst().kind()) {
                    case NVLINK -> new Route(Kind.NVLINK, width);
                    case XELINK -> new Route(Kind.XELINK, width);
                    case XGMI -> new Route(Kind.XGMI, width);
                    case ROCE -> of(Kind.ROCE);
                });
    }

    private static Kind overPcie(Card.Locality one, Card.Locality other) {
        return switch (Pcie.between(one.slot(List.of()), other.slot(List.of()))) {
            case ONE_SWITCH -> Kind.PCIE_SWITCH;
            case SWITCHES -> Kind.PCIE_SWITCHES;
            case HOST_BRIDGE -> Kind.PCIE_HOST_BRIDGE;
            case NUMA_NODE -> Kind.NUMA_NODE;
            case SYSTEM -> Kind.SYSTEM;
            case UNKNOWN -> Kind.UNKNOWN;
        };
    }

    private static boolean same(@Nullable Object one, @Nullable Object other) {
        return one != null && one.equals(other);
    }

    private static Route of(Kind kind) {
        return new Route(kind, null);
    }
}
