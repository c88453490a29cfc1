package berth.schedule;

import berth.model.Demand;
import berth.model.Device;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;

/**
 * The free devices of one node that a job could take, in the order in which it would.
 *
 * @param kinds a job's devices on a node are all of one kind, since no runtime can use two makers' GPUs, or a MIG instance
 *     beside a whole GPU
 */
record Choice(List<List<Device>> kinds) {
    static final Choice NONE = new Choice(List.of());

    private record Kind(Device.Maker maker, boolean instance) {
        static Kind of(Device device) {
            return new Kind(device.maker(), device.isMigInstance());
        }
    }

    static Choice of(Vacancy vacancy, Demand demand) {
        if (vacancy.devices().isEmpty()) {
            return NONE;
        }
        var kinds = new LinkedHashMap<Kind, List<Device>>();
        for (Device device : vacancy.devices()) {
            if (demand.accepts(vacancy.node(), device)) {
                kinds.computeIfAbsent(Kind.of(device), _ -> new ArrayList<>()).add(device);
            }
        }
        var wholeFirst = new ArrayList<>(kinds.values());
        wholeFirst.sort(Comparator.comparing(kind -> kind.getFirst().isMigInstance()));
        return new Choice(wholeFirst);
    }

    /** The largest number that it can give, up to a limit. */
    int most(long limit) {
        int count =
                (int) Math.min(limit, kinds.stream().mapToInt(List::size).max().orElse(0));
        while (!gives(count)) {
            count--;
        }
        return count;
    }

    boolean gives(int count) {
        return take(count).isPresent();
    }

    Optional<List<Device>> take(int count) {
        if (count == 0) {
            return Optional.of(List.of());
        }
        for (List<Device> kind : kinds) {
            if (kind.size() >= count) {
                Optional<List<Device>> taken = kind.getFirst().maker() == Device.Maker.GAUDI
                        ? GaudiGroups.take(kind, count)
                        : Optional.of(kind.subList(0, count));
                if (taken.isPresent()) {
                    return taken;
                }
            }
        }
        return Optional.empty();
    }
}
