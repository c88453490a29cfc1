package berth.device;

import static java.util.Objects.requireNonNull;

import berth.model.Node;
import berth.model.Topology;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Between what cards tell of their places and links, by id and tile, and a node's {@link Topology}, by index. */
public final class Wiring {
    private Wiring() {}

    /** For cards in the order of their indices. A link to a card that is not among them is left out. */
    public static List<Topology.Slot> slots(List<Card> cards) {
        return cards.stream()
                .map(card -> card.locality()
                        .slot(cards.stream()
                                .flatMap(peer -> link(card, peer).stream())
                                .toList()))
                .toList();
    }

    /** The card of a simulated device, placed and linked as its node states. */
    public static Card stated(Card card, Node node) {
        Topology topology = node.topology();
        Topology.Slot slot = topology.slot(card.device().index());
        List<Integer> cpus =
                topology.domain(slot.domain()).map(Topology.Domain::cpus).orElse(List.of());
        return card.withLocality(new Card.Locality(slot.domain(), cpus, slot.bridges()))
                .withLinks(slot.links().stream()
                        .map(link -> new Card.Link(
                                node.devices().get(link.peer()).id(), link.fabric(), link.width(), null, null))
                        .toList());
    }

    /** Of several links together; null unless each one's is known. */
    public static @Nullable Integer width(List<Card.Link> links) {
        return links.stream().map(Card.Link::width).anyMatch(Objects::isNull)
                ? null
                : links.stream().mapToInt(link -> requireNonNull(link.width())).sum();
    }

    /** Both ends go by the same card's word. One that cannot be read may still be named by its peer. */
    private static Optional<Topology.Link> link(Card card, Card peer) {
        boolean first = card.device().index() < peer.device().index();
        return Stream.of(first ? card.linksTo(peer) : peer.linksTo(card), card.linksTo(peer), peer.linksTo(card))
                .filter(links -> !links.isEmpty() && !card.id().equals(peer.id()))
                .findFirst()
                .map(links -> new Topology.Link(
                        peer.device().index(), links.getFirst().kind(), width(links)));
    }
}
