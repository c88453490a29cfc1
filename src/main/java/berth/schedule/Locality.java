package berth.schedule;

import berth.model.Demand;
import berth.model.Device;
import berth.model.Topology;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Chooses devices and cores that lie close together, and says which nodes suit a job. It only ever chooses among ways
 * to start a job now. What it learns of a kind of node it keeps, so one serves a whole pass.
 */
final class Locality {
    /**
     * How well a node suits a job.
     *
     * @param linked the pairs of the job's GPUs that have a link
     * @param harm the links that it parts from GPUs that stay free; for a job without GPUs, 1 if any GPU is free
     */
    record Fit(int linked, int harm) {
        static final Fit PLAIN = new Fit(0, 0);
        static final Comparator<Fit> BEST_FIRST =
                Comparator.comparingInt((Fit fit) -> -fit.linked).thenComparingInt(Fit::harm);
    }

    /** Nodes of one topology that agree in this fit alike. */
    private record Situation(BitSet free, Device.Maker maker, BitSet candidates, int count) {}

    private record Known(Closeness closeness, boolean hasLinks, Map<Situation, Fit> fits) {}

    /** Nodes that are alike share a topology, which is slow to hash. */
    @SuppressWarnings("IdentityHashMapUsage")
    private final Map<Topology, Known> known = new IdentityHashMap<>();

    /** For a job that would get up to this many of the node's GPUs. */
    Fit fit(Offer offer, Demand demand, int gpus) {
        Vacancy vacancy = offer.vacancy();
        if (vacancy.devices().isEmpty() || demand.resources().shards() != null) {
            return Fit.PLAIN;
        }
        if (gpus == 0) {
            return new Fit(0, 1);
        }
        Known kind = knownOf(vacancy);
        int count = kind.hasLinks ? offer.choice().most(gpus) : 0;
        if (count == 0) {
            return Fit.PLAIN;
        }
        List<Device> candidates = offer.choice().kindFor(count).orElseThrow();
        return kind.fits.computeIfAbsent(
                new Situation(indices(vacancy.devices()), candidates.getFirst().maker(), indices(candidates), count),
                _ -> fit(
                        offer.choice()
                                .best(count, () -> search(vacancy, DeviceSearch.Reach.ANY))
                                .orElseThrow(),
                        vacancy));
    }

    /** The offer {@linkplain Offer#gives gives} this many. */
    List<Device> devices(Offer offer, Demand demand, int count, CorePool cores, long cpus) {
        var reach = new DeviceSearch.Reach(
                group -> !demand.placement().onlyNearCores() || cores.near(group) >= cpus,
                group -> cores.shortfall(group, cpus));
        return offer.choice()
                .best(count, () -> search(offer.vacancy(), reach))
                // A search that was cut short may have met no group with enough cores.
                .or(() -> offer.choice().roomiest(count, cores))
                .orElseThrow();
    }

    private Fit fit(List<Device> group, Vacancy vacancy) {
        Closeness closeness = knownOf(vacancy).closeness;
        int ends = 0;
        int cut = 0;
        for (Device other : vacancy.devices()) {
            int links = (int) group.stream()
                    .filter(member -> closeness.link(member, other) > 0)
                    .count();
            if (group.contains(other)) {
                ends += links;
            } else {
                cut += links;
            }
        }
        return new Fit(ends / 2, cut);
    }

    private DeviceSearch search(Vacancy vacancy, DeviceSearch.Reach reach) {
        return new DeviceSearch(knownOf(vacancy).closeness, vacancy.devices(), reach);
    }

    private Known knownOf(Vacancy vacancy) {
        return known.computeIfAbsent(
                vacancy.node().topology(),
                topology -> new Known(
                        new Closeness(topology),
                        topology.slots().stream().anyMatch(slot -> !slot.links().isEmpty()),
                        new HashMap<>()));
    }

    private static BitSet indices(List<Device> devices) {
        var indices = new BitSet();
        devices.forEach(device -> indices.set(device.index()));
        return indices;
    }
}
