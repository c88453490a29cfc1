package berth.device;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * One vendor's devices, with those that it should have listed and did not.
 *
 * @param missing why each of those cannot be used, by its id
 */
record Listing(Inventory inventory, Map<String, String> missing) {
    private static final String UNLISTED = "it is on the PCI bus, but its driver no longer lists it";

    /**
     * A known device has gone only if something says so: a listing that worked, or its absence from a bus that it was
     * on. Otherwise it stays, as faulty, so that the jobs that need it wait and are not refused.
     */
    static Listing after(List<Card> known, Inventory found, Predicate<Card> onBus) {
        boolean failed = found.cards().isEmpty() && !found.notes().isEmpty();
        var cards = new ArrayList<>(found.cards());
        var missing = new HashMap<String, String>();
        for (int place = 0; place < known.size(); place++) {
            Card card = known.get(place);
            boolean replaced = found.cards().stream()
                    .anyMatch(other -> other.id().equals(card.id())
                            || (card.busId() != null && card.busId().equals(other.busId())));
            boolean wasOnBus = !card.locality().equals(Card.Locality.UNKNOWN);
            if (!replaced && (onBus.test(card) || (failed && !wasOnBus))) {
                cards.add(Math.min(place, cards.size()), card);
                missing.put(card.id(), failed ? found.notes().getFirst() : UNLISTED);
            }
        }
        return new Listing(new Inventory(cards, found.notes()), Map.copyOf(missing));
    }

    List<Card> cards() {
        return inventory.cards();
    }

    /** One for each card, whatever the vendor answered. */
    Map<String, Reading> complete(List<Reading> answered) {
        var readings = new HashMap<String, Reading>();
        answered.forEach(reading -> readings.put(reading.device(), reading));
        var all = new HashMap<String, Reading>();
        for (Card card : cards()) {
            String fault = missing.getOrDefault(card.id(), "its driver gave no reading for it");
            Reading reading = readings.get(card.id());
            all.put(card.id(), reading == null ? Reading.faulty(card.id(), fault) : reading);
        }
        return all;
    }
}
