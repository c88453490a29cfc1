package berth.schedule.place;

import berth.model.Core;
import berth.model.Demand;
import berth.model.Device;
import berth.model.Node;
import berth.model.Topology;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Chooses devices and cores that lie close together, and says which nodes suit a job. What it learns of a kind of node
 * it keeps, so one serves a whole pass.
 */
public final class Locality {
    /** Enough for every way to take 8 of 16. */
    private static final int STEPS_TO_CHOOSE = 25_000;

    /** Enough for every way to take 4 of 8, and few enough to spend on each of thousands of nodes. */
    private static final int STEPS_TO_COMPARE = 130;

    /**
     * How well a node suits a job.
     *
     * @param linked the pairs of the job's GPUs that have a link
     * @param harm the links that it parts from GPUs that stay free; for a job without GPUs, 1 if any GPU is free
     */
    record Fit(long linked, long harm) {
        static final Fit PLAIN = new Fit(0, 0);
        static final Comparator<Fit> BEST_FIRST =
                Comparator.comparingLong((Fit fit) -> -fit.linked).thenComparingLong(Fit::harm);
    }

    /** All that a choice of devices depends on, among nodes of one kind. */
    private record Situation(BitSet free, BitSet accepted, Device.Maker maker, int count) {
        static Situation of(Offer offer, int count) {
            var accepted = new BitSet();
            offer.choice().kinds().forEach(kind -> accepted.or(indices(kind)));
            return new Situation(
                    indices(offer.vacancy().devices()),
                    accepted,
                    offer.choice().kinds().getFirst().getFirst().maker(),
                    count);
        }
    }

    /** The same, where the job's cores count too. */
    private record Wish(Situation situation, List<Long> freeCpus, long cpus, boolean tethered) {}

    /** What holds for all the nodes that have one topology and these cores. */
    private record Kind(
            List<Core> cores,
            CoreBanks banks,
            Closeness all,
            Closeness links,
            Map<Situation, Fit> fits,
            Map<Wish, BitSet> choices) {
        static Kind of(Node node) {
            return new Kind(
                    node.cores(),
                    new CoreBanks(node),
                    Closeness.of(node.topology()),
                    Closeness.ofLinks(node.topology()),
                    new HashMap<>(),
                    new HashMap<>());
        }
    }

    /** Nodes that are alike share a topology, which is slow to hash. */
    private final IdentityHashMap<Topology, Kind> kinds = new IdentityHashMap<>(2);

    /** For a job that would get up to this many of the node's GPUs. */
    Fit fit(Offer offer, int gpus) {
        Vacancy vacancy = offer.vacancy();
        if (vacancy.devices().isEmpty() || offer.shared() != null) {
            return Fit.PLAIN;
        }
        if (gpus == 0) {
            return new Fit(0, 1);
        }
        int count = vacancy.node().topology().hasLinks() ? offer.choice().most(gpus) : 0;
        if (count == 0) {
            return Fit.PLAIN;
        }
        Kind kind = kindOf(vacancy.node());
        Supplier<DeviceSearch> search =
                () -> new DeviceSearch(kind.links, vacancy.devices(), DeviceSearch.Reach.ANY, STEPS_TO_COMPARE);
        return kind.fits.computeIfAbsent(
                Situation.of(offer, count),
                _ -> offer.choice()
                        .best(count, search)
                        .map(best -> new Fit(best.routes(), best.linksCut()))
                        .orElseThrow());
    }

    CorePool cores(Vacancy vacancy, Demand demand) {
        return new CorePool(vacancy, kindOf(vacancy.node()).banks, demand.resources());
    }

    /** The offer {@linkplain Offer#gives gives} this many, for a job that takes so many of the cores. */
    List<Device> devices(Offer offer, int count, CorePool cores, long cpus) {
        BitSet chosen = kindOf(offer.vacancy().node())
                .choices
                .computeIfAbsent(
                        new Wish(Situation.of(offer, count), cores.freeByBank(), cpus, offer.nearCores() != null),
                        _ -> indices(search(offer, count, cores, cpus)));
        return offer.vacancy().devices().stream()
                .filter(device -> chosen.get(device.index()))
                .toList();
    }

    private List<Device> search(Offer offer, int count, CorePool cores, long cpus) {
        Vacancy vacancy = offer.vacancy();
        var reach = new DeviceSearch.Reach(
                group -> offer.nearCores() == null || cores.near(group) >= cpus, group -> cores.shortfall(group, cpus));
        return offer.choice()
                .best(
                        count,
                        () -> new DeviceSearch(kindOf(vacancy.node()).all, vacancy.devices(), reach, STEPS_TO_CHOOSE))
                .map(DeviceSearch.Merit::group)
                // A search that was cut short may have met no group with enough cores.
                .or(() -> offer.choice().roomiest(count, cores))
                .orElseThrow();
    }

    private Kind kindOf(Node node) {
        Kind kind = kinds.get(node.topology());
        if (kind == null || !kind.cores.equals(node.cores())) {
            kind = Kind.of(node);
            kinds.put(node.topology(), kind);
        }
        return kind;
    }

    private static BitSet indices(List<Device> devices) {
        var indices = new BitSet();
        devices.forEach(device -> indices.set(device.index()));
        return indices;
    }
}
