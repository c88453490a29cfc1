package berth.device;

import berth.model.Device;
import java.util.List;

/** The devices that can be scheduled, and why any others cannot. */
public record Inventory(List<Card> cards, List<String> notes) {
    /** Of a machine that has no trace of this vendor. */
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
}
