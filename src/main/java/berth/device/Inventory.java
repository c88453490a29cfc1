package berth.device;

import berth.model.Device;
import java.util.ArrayList;
import java.util.List;

/** The devices that can be scheduled, and why any others cannot. */
public record Inventory(List<Card> cards, List<String> notes) {
    /** Of a machine that has no sign of this vendor. */
    public static final Inventory EMPTY = new Inventory(List.of(), List.of());

    public Inventory {
        cards = List.copyOf(cards);
        notes = List.copyOf(notes);
    }

    public static Inventory none(String why) {
        return new Inventory(List.of(), List.of(why));
    }

    public List<Device> devices() {
        return cards.stream().map(Card::device).toList();
    }

    /** One node's, from each vendor's: the indices count over all makers. */
    static Inventory merged(List<Inventory> parts) {
        boolean hasAccelerator =
                parts.stream().flatMap(part -> part.cards.stream()).anyMatch(card -> !card.integrated());
        var cards = new ArrayList<Card>();
        var notes = new ArrayList<String>();
        for (Inventory part : parts) {
            notes.addAll(part.notes);
            for (Card card : part.cards) {
                if (hasAccelerator && card.integrated()) {
                    notes.add(card.model() + " is left out: it is the processor's own graphics");
                } else {
                    boolean inPlace = card.device().index() == cards.size();
                    cards.add(inPlace ? card : card.withDevice(card.device().withIndex(cards.size())));
                }
            }
        }
        return new Inventory(cards, notes);
    }
}
