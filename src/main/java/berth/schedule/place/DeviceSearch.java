package berth.schedule.place;

import berth.model.Device;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One search for the best group among a node's free devices. Of equal groups it keeps the first.
 *
 * <p>It tries every group, except that of devices that are alike it takes the first. If that needs too many steps, it
 * also grows one group greedily from each device.
 */
final class DeviceSearch {
    /**
     * What the job's cores make of a group.
     *
     * @param shortfall how far the free cores near it fall short
     */
    record Reach(Predicate<List<Device>> allows, ToLongFunction<List<Device>> shortfall) {
        static final Reach ANY = new Reach(_ -> true, _ -> 0);
    }

    /** What the job needs comes before what it leaves. A cut is the closeness to the devices that stay free. */
    record Merit(List<Device> group, long routes, long shortfall, long linksCut, long pcie, long pcieCut) {
        static final Comparator<Merit> BEST_FIRST = Comparator.comparingLong((Merit merit) -> -merit.routes)
                .thenComparingLong(Merit::shortfall)
                .thenComparingLong(Merit::linksCut)
                .thenComparingLong(merit -> -merit.pcie)
                .thenComparingLong(Merit::pcieCut);
    }

    private final Closeness closeness;
    private final List<Device> free;
    private final Reach reach;
    private final int mostSteps;
    private final List<Device> group = new ArrayList<>();
    private @Nullable Merit best;
    private int steps;

    DeviceSearch(Closeness closeness, List<Device> free, Reach reach, int mostSteps) {
        this.mostSteps = mostSteps;
        this.closeness = closeness;
        this.free = free;
        this.reach = reach;
    }

    Optional<Merit> bestOf(List<List<Device>> groups) {
        for (List<Device> each : groups) {
            group.clear();
            consider(each.stream().mapToLong(this::add).sum());
        }
        return Optional.ofNullable(best);
    }

    Optional<Merit> best(List<Device> candidates, int count) {
        extend(candidates, earlierTwins(candidates), new BitSet(), count, 0);
        return steps <= mostSteps
                ? Optional.ofNullable(best)
                : bestOf(candidates.stream()
                        .map(seed -> grown(seed, candidates, count))
                        .toList());
    }

    private void extend(List<Device> candidates, int[] twins, BitSet taken, int missing, long routes) {
        if (missing == 0) {
            consider(routes);
            return;
        }
        for (int next = taken.length(); next <= candidates.size() - missing && ++steps <= mostSteps; next++) {
            if (twins[next] < 0 || taken.get(twins[next])) {
                taken.set(next);
                extend(candidates, twins, taken, missing - 1, routes + add(candidates.get(next)));
                group.removeLast();
                taken.clear(next);
            }
        }
    }

    /** For each, the place of the last one before it that is alike, or -1. */
    private int[] earlierTwins(List<Device> candidates) {
        int[] twins = new int[candidates.size()];
        for (int place = 0; place < twins.length; place++) {
            int twin = place - 1;
            while (twin >= 0 && !closeness.areAlike(candidates.get(twin), candidates.get(place), free)) {
                twin--;
            }
            twins[place] = twin;
        }
        return twins;
    }

    private List<Device> grown(Device seed, List<Device> candidates, int count) {
        var grown = new ArrayList<>(List.of(seed));
        var others = new ArrayList<>(candidates);
        others.remove(seed);
        long[] pulls = new long[free.stream().mapToInt(Device::index).max().orElseThrow() + 1];
        while (grown.size() < count) {
            int nearest = 0;
            for (int place = 0; place < others.size(); place++) {
                Device other = others.get(place);
                pulls[other.index()] += closeness.route(other, grown.getLast());
                if (pulls[other.index()] > pulls[others.get(nearest).index()]) {
                    nearest = place;
                }
            }
            grown.add(others.remove(nearest));
        }
        return grown;
    }

    /** Returns what it adds to the group's routes. */
    private long add(Device device) {
        long routes = 0;
        for (Device member : group) {
            routes += closeness.route(member, device);
        }
        group.add(device);
        return routes;
    }

    private void consider(long routes) {
        if ((best == null || routes >= best.routes) && reach.allows.test(group)) {
            Merit merit = merit(routes);
            if (best == null || Merit.BEST_FIRST.compare(merit, best) < 0) {
                best = merit;
            }
        }
    }

    private Merit merit(long routes) {
        var members = new BitSet();
        group.forEach(member -> members.set(member.index()));
        long linksCut = 0;
        long pcie = 0;
        long pcieCut = 0;
        for (Device member : group) {
            for (Device other : free) {
                if (members.get(other.index())) {
                    pcie += closeness.pcie(member, other);
                } else {
                    linksCut += closeness.link(member, other);
                    pcieCut += closeness.pcie(member, other);
                }
            }
        }
        return new Merit(List.copyOf(group), routes, reach.shortfall.applyAsLong(group), linksCut, pcie, pcieCut);
    }
}
