package berth.pin;

import berth.model.Core;
import berth.model.Device;
import berth.pin.Nearness.Group;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Divides cores among ranks. Each rank is assigned to one NUMA domain, the nearest to its devices that has room, and each
 * domain's cores are then divided evenly among its ranks. A domain with no rank stays unused.
 */
final class CoreDealer {
    private final Nearness nearness;
    private final List<Group> groups;
    private final int coreCount;

    CoreDealer(Nearness nearness, List<Core> cores) {
        this.nearness = nearness;
        this.groups = nearness.groups(cores);
        this.coreCount = cores.size();
    }

    List<List<Core>> deal(List<List<Device>> devicesByRank) {
        int ranks = devicesByRank.size();
        var known = new HashMap<List<Device>, List<Integer>>();
        List<List<Integer>> distances = devicesByRank.stream()
                .map(devices -> known.computeIfAbsent(
                        devices,
                        _ -> groups.stream()
                                .map(group -> nearness.distance(devices, group))
                                .toList()))
                .toList();
        if (known.values().stream().flatMap(List::stream).allMatch(distance -> distance == Nearness.UNKNOWN)) {
            return divide(
                    groups.stream().flatMap(group -> group.cores().stream()).toList(), ranks);
        }
        List<SortedSet<Integer>> ranksByGroup = assign(distances);
        var shares = new TreeMap<Integer, List<Core>>();
        for (int group = 0; group < groups.size(); group++) {
            Iterator<List<Core>> parts = divide(
                            groups.get(group).cores(), ranksByGroup.get(group).size())
                    .iterator();
            ranksByGroup.get(group).forEach(rank -> shares.put(rank, parts.next()));
        }
        return List.copyOf(shares.values());
    }

    /** The ranks in each group. */
    private List<SortedSet<Integer>> assign(List<List<Integer>> distances) {
        int ranks = distances.size();
        int perCore = ranks / coreCount;
        if (perCore > 0) {
            return assign(distances, List.of(cores -> cores * perCore, cores -> cores * (perCore + 1)));
        }
        // A job is as slow as its slowest rank, so one that would have under half an even share moves out.
        List<SortedSet<Integer>> nearest = assign(distances, List.of(cores -> cores));
        int used = IntStream.range(0, groups.size())
                .filter(group -> !nearest.get(group).isEmpty())
                .map(this::size)
                .sum();
        int least = Math.max(1, used / ranks / 2);
        return assign(distances, List.of(cores -> cores / least, cores -> cores));
    }

    /** Each of the limits tells how many ranks so many cores may take, and holds until all groups have reached it. */
    private List<SortedSet<Integer>> assign(List<List<Integer>> distances, List<IntUnaryOperator> limits) {
        List<SortedSet<Integer>> ranksByGroup =
                groups.stream().<SortedSet<Integer>>map(_ -> new TreeSet<>()).toList();
        var waiting = new TreeSet<>(IntStream.range(0, distances.size()).boxed().toList());
        List<Integer> reaches =
                distances.stream().flatMap(List::stream).distinct().sorted().toList();
        for (IntUnaryOperator limit : limits) {
            for (int reach : reaches) {
                for (int rank : List.copyOf(waiting)) {
                    IntStream.range(0, groups.size())
                            .filter(group -> distances.get(rank).get(group) == reach)
                            .filter(group -> ranksByGroup.get(group).size() < limit.applyAsInt(size(group)))
                            .boxed()
                            .min(Comparator.comparingDouble(
                                    group -> (ranksByGroup.get(group).size() + 1.0) / size(group)))
                            .ifPresent(roomiest -> {
                                ranksByGroup.get(roomiest).add(rank);
                                waiting.remove(rank);
                            });
                }
            }
        }
        return ranksByGroup;
    }

    private int size(int group) {
        return groups.get(group).cores().size();
    }

    /** Whole cores while they last, then threads, and only then are threads shared. */
    private static List<List<Core>> divide(List<Core> cores, int ranks) {
        if (ranks <= cores.size()) {
            return slices(cores, ranks);
        }

        var shares = new ArrayList<List<Core>>();
        for (int core = 0; core < cores.size(); core++) {
            List<Integer> threads = cores.get(core).cpus();
            int count = ranks / cores.size() + (core < ranks % cores.size() ? 1 : 0);
            List<List<Integer>> parts = slices(threads, Math.min(count, threads.size()));
            for (int i = 0; i < count; i++) {
                shares.add(List.of(new Core(parts.get(i % parts.size()))));
            }
        }
        return shares;
    }

    /** In order, with the longer ones first. */
    private static <T> List<List<T>> slices(List<T> whole, int count) {
        IntUnaryOperator start = slice -> slice * (whole.size() / count) + Math.min(slice, whole.size() % count);
        return IntStream.range(0, count)
                .mapToObj(slice -> whole.subList(start.applyAsInt(slice), start.applyAsInt(slice + 1)))
                .toList();
    }
}
