package berth.schedule.place;

import berth.model.Device;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Gaudi's runtime supports one card, or the modules 0-1, 2-3, 4-5, 6-7, 0-3, 4-7 or 0-7 together. */
final class GaudiGroups {
    private static final int LARGEST = 8;

    private GaudiGroups() {}

    static List<List<Device>> free(List<Device> free, int count) {
        if (count > LARGEST || Integer.bitCount(count) != 1) {
            return List.of();
        }
        var groups = new LinkedHashMap<Integer, List<Device>>();
        free.forEach(card -> groups.computeIfAbsent(card.number() / count, _ -> new ArrayList<>())
                .add(card));
        return groups.values().stream()
                .filter(group -> group.size() >= count)
                .map(group -> group.subList(0, count))
                .toList();
    }

    /** The free groups in classes: first those that break up the least, which leaves room for larger jobs. */
    static List<List<List<Device>>> byHarm(List<Device> free, int count) {
        return List.copyOf(free(free, count).stream()
                .collect(Collectors.groupingBy(
                        group -> largestFreeGroup(group.getFirst(), free), TreeMap::new, Collectors.toList()))
                .values());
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
