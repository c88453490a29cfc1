package berth.device;

import berth.model.Device;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * One vendor's devices, with those that it should have listed and did not.
 *
 * @param missing why each of those cannot be used, by its id
 * @param aliases what the vendor now calls a known device whose id it can no longer read, by that id
 */
record KnownDevices(Inventory inventory, Map<String, String> missing, Map<String, String> aliases) {
    private static final String UNLISTED = "it is on the PCI bus, but its driver no longer lists it";

    static KnownDevices of(List<Card> cards) {
        return new KnownDevices(new Inventory(cards, List.of()), Map.of(), Map.of());
    }

    /**
     * A known device has gone only if something says so: a listing that worked, or its absence from a bus that it was
     * on. Otherwise it stays, as faulty, so that the jobs that need it wait and are not refused.
     */
    static KnownDevices after(List<Card> known, Inventory found, Predicate<Card> onBus) {
        boolean failed = found.cards().isEmpty() && !found.notes().isEmpty();
        var cards = new ArrayList<>(found.cards());
        var missing = new HashMap<String, String>();
        var aliases = new HashMap<String, String>();
        for (int place = 0; place < known.size(); place++) {
            Card card = known.get(place);
            if (found.cards().stream().anyMatch(other -> replaces(other, card))) {
                continue;
            }
            Optional<Card> nameless = cards.stream()
                    .filter(other -> other.hasUnreadableId() && known.stream().noneMatch(each -> replaces(other, each)))
                    .findFirst();
            boolean wasOnBus = !card.locality().equals(Card.Locality.UNKNOWN);
            if (nameless.isPresent()) {
                Device lost = nameless.get().device();
                cards.set(
                        cards.indexOf(nameless.get()),
                        card.withDevice(card.device().withNumber(lost.number())));
                aliases.put(card.id(), lost.id());
            } else if (onBus.test(card) || (failed && !wasOnBus)) {
                cards.add(Math.min(place, cards.size()), card);
                missing.put(card.id(), failed ? found.notes().getFirst() : UNLISTED);
            }
        }
        return new KnownDevices(new Inventory(cards, found.notes()), Map.copyOf(missing), Map.copyOf(aliases));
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
            String id = card.id();
            Reading reading = readings.get(aliases.getOrDefault(id, id));
            all.put(
                    id,
                    reading == null
                            ? Reading.faulty(id, missing.getOrDefault(id, "its driver gave no reading for it"))
                            : reading.withDevice(id));
        }
        return all;
    }

    /** Another card in its slot, or its own MIG instances, replace it too. */
    private static boolean replaces(Card found, Card known) {
        return found.id().equals(known.id())
                || (!found.hasUnreadableId()
                        && known.busId() != null
                        && known.busId().equals(found.busId()));
    }
}
