package berth.schedule;

import berth.model.Device;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Gaudi's runtime supports one card, or the modules 0-1, 2-3, 4-5, 6-7, 0-3, 4-7 or 0-7 together. */
final class GaudiGroups {
    private static final int LARGEST = 8;

    private GaudiGroups() {}

    /** Of the free groups, the one that breaks up the least, which leaves room for larger jobs. */
    static Optional<List<Device>> take(List<Device> free, int count) {
        if (count > LARGEST || Integer.bitCount(count) != 1) {
            return Optional.empty();
        }
        return free.stream()
                .filter(card -> groupOf(card, count, free).size() >= count)
                .min(Comparator.comparingInt(card -> largestFreeGroup(card, free)))
                .map(card -> groupOf(card, count, free).subList(0, count));
    }

    private static int largestFreeGroup(Device card, List<Device> free) {
        int size = LARGEST;
        while (groupOf(card, size, free).size() < size) {
            size /= 2;
        }
        return size;
    }

    private static List<Device> groupOf(Device card, int size, List<Device> free) {
        return free.stream()
                .filter(other -> other.number() / size == card.number() / size)
                .toList();
    }
}
