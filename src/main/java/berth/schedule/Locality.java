package berth.schedule;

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
final class Locality {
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

    /** Nodes of one kind that agree in this fit alike. */
    private record Situation(BitSet free, Device.Maker maker, BitSet candidates, int count) {}

    /** What holds for all the nodes that have one topology and these cores. */
    private record Kind(List<Core> cores, Banks banks, Closeness all, Closeness links, Map<Situation, Fit> fits) {
        static Kind of(Node node) {
            return new Kind(
                    node.cores(),
                    new Banks(node),
                    Closeness.of(node.topology()),
                    Closeness.ofLinks(node.topology()),
                    new HashMap<>());
        }
    }

    /** Nodes that are alike share a topology, which is slow to hash. */
    private final IdentityHashMap<Topology, Kind> kinds = new IdentityHashMap<>();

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
        List<Device> candidates = offer.choice().kindFor(count).orElseThrow();
        Supplier<DeviceSearch> search =
                () -> new DeviceSearch(kind.links, vacancy.devices(), DeviceSearch.Reach.ANY, STEPS_TO_COMPARE);
        return kind.fits.computeIfAbsent(
                new Situation(indices(vacancy.devices()), candidates.getFirst().maker(), indices(candidates), count),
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
        Vacancy vacancy = offer.vacancy();
        var reach = new DeviceSearch.Reach(
                group -> offer.tether() == null || cores.near(group) >= cpus, group -> cores.shortfall(group, cpus));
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
