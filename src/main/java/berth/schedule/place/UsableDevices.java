package berth.schedule.place;

import berth.model.Demand;
import berth.model.Device;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The free devices of one node that a job could take, in the order in which it would.
 *
 * @param kinds a job's devices on a node are all of one kind, since no runtime can use two makers' GPUs, or a MIG instance
 *     beside a whole GPU
 */
record UsableDevices(List<List<Device>> kinds) {
    static final UsableDevices NONE = new UsableDevices(List.of());

    private record Kind(Device.Maker maker, boolean instance) {
        static Kind of(Device device) {
            return new Kind(device.maker(), device.isMigInstance());
        }
    }

    static UsableDevices of(Vacancy vacancy, Demand demand) {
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
        return new UsableDevices(wholeFirst);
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
        return count == 0 || kindFor(count).isPresent();
    }

    /** The first that has a group of this many. */
    private Optional<List<Device>> kindFor(int count) {
        for (List<Device> kind : kinds) {
            if (has(kind, count)) {
                return Optional.of(kind);
            }
        }
        return Optional.empty();
    }

    Optional<List<Device>> first(int count) {
        return count == 0
                ? Optional.of(List.of())
                : kindFor(count)
                        .map(kind -> isGaudi(kind)
                                ? GaudiGroups.byHarm(kind, count).getFirst().getFirst()
                                : kind.subList(0, count));
    }

    /** Breaking up a larger Gaudi group can make a job wait, so that counts before all else. */
    Optional<DeviceSearch.Merit> best(int count, Supplier<DeviceSearch> search) {
        return kinds.stream()
                .filter(kind -> has(kind, count))
                .flatMap(kind -> isGaudi(kind)
                        ? GaudiGroups.byHarm(kind, count).stream()
                                .flatMap(groups -> search.get().bestOf(groups).stream())
                        : search.get().best(kind, count).stream())
                .findFirst();
    }

    /** The group of this many that has the most free CPUs near it. */
    Optional<List<Device>> roomiest(int count, CorePool cores) {
        return kinds.stream()
                .filter(kind -> has(kind, count))
                .flatMap(kind ->
                        isGaudi(kind) ? GaudiGroups.free(kind, count).stream() : Stream.of(cores.roomiest(kind, count)))
                .max(Comparator.comparingLong(cores::near));
    }

    private static boolean has(List<Device> kind, int count) {
        return kind.size() >= count
                && (!isGaudi(kind) || !GaudiGroups.free(kind, count).isEmpty());
    }

    private static boolean isGaudi(List<Device> kind) {
        return kind.getFirst().maker() == Device.Maker.GAUDI;
    }
}
