package berth.schedule.place;

import berth.model.Allocation;
import berth.model.Demand;
import berth.model.Node;
import berth.model.Resources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Chooses the nodes for one job, and divides it among them. Among equal choices it takes the first, so that they repeat.
 * Whether a job fits, and on how many nodes, is settled before {@link Locality} has a say.
 */
public final class Placer {
    private static final Comparator<Offer> BY_WEIGHT =
            Comparator.comparingInt(offer -> offer.vacancy().node().weight());

    /** The fullest node that will do, which leaves room for larger jobs. */
    private static final Comparator<Offer> FULLEST =
            Comparator.comparingInt(offer -> offer.vacancy().cpuCount());

    /** Nodes in the site's order first; if those fall short, the roomiest. */
    private static final List<Comparator<Offer>> PREFERENCES = List.of(
            BY_WEIGHT,
            Comparator.comparingInt(Offer::gpus).thenComparingInt(Offer::tasks).reversed(),
            Comparator.comparingInt(Offer::tasks).thenComparingInt(Offer::gpus).reversed());

    /** Offers in order of preference, with what the first so many of them give together. */
    private static final class Ranking {
        private final List<Offer> offers;
        private final long[] tasks;
        private final long[] gpus;

        Ranking(List<Offer> offers) {
            this.offers = offers;
            tasks = new long[offers.size() + 1];
            gpus = new long[offers.size() + 1];
            for (int i = 0; i < offers.size(); i++) {
                tasks[i + 1] = tasks[i] + offers.get(i).tasks();
                gpus[i + 1] = gpus[i] + offers.get(i).gpus();
            }
        }
    }

    private final Demand demand;
    private final Resources wanted;
    private final Locality locality;
    private final List<Offer> required = new ArrayList<>();
    private final List<Offer> optional = new ArrayList<>();
    private final List<Ranking> rankings = new ArrayList<>();

    private Placer(Demand demand, List<Vacancy> vacancies, Locality locality) {
        this.demand = demand;
        this.locality = locality;
        this.wanted = demand.resources();
        Set<String> named = Set.copyOf(demand.placement().required());
        for (int i = 0; i < vacancies.size(); i++) {
            Offer offer = Offer.of(i, vacancies.get(i), demand, locality);
            if (offer != null) {
                (named.contains(offer.vacancy().node().name()) ? required : optional).add(offer);
            }
        }
    }

    /**
     * Takes devices and cores in the vacancies' order: for keeping room for a job. The vacancies
     * are those of nodes that the job may use.
     */
    public static Optional<Allocation> place(Demand demand, List<Vacancy> vacancies) {
        var placer = new Placer(demand, vacancies, new Locality());
        return placer.spread()
                .map(spread -> placer.take(spread, demand.placement().onlyNearCores()));
    }

    /** For starting the job. It finds room exactly when {@link #place} does. */
    public static Optional<Allocation> placeNearby(Demand demand, List<Vacancy> vacancies, Locality locality) {
        var placer = new Placer(demand, vacancies, locality);
        return placer.spread()
                .map(plain ->
                        placer.take(placer.onSuitedNodes(plain.parts().size()).orElse(plain), true));
    }

    /** Whether {@link #place} would find room. */
    public static boolean fits(Demand demand, List<Vacancy> vacancies) {
        return new Placer(demand, vacancies, new Locality()).spread().isPresent();
    }

    public static boolean fitsWhenIdle(Demand demand, List<Node> nodes) {
        return fits(demand, nodes.stream().map(Vacancy::idle).toList());
    }

    public static Optional<Allocation> placeWhenIdle(Demand demand, List<Node> nodes) {
        return place(demand, nodes.stream().map(Vacancy::idle).toList());
    }

    /** Whether an idle node has this many GPUs that the job can use together. */
    public static boolean hasGroupOf(int gpus, Node node, Demand demand) {
        return UsableDevices.of(Vacancy.idle(node), demand).gives(gpus);
    }

    /** The same demand, content with the low end of its range of nodes. */
    public static Demand onFewestNodes(Demand demand) {
        int least = demand.leastNodes();
        Resources.NodeCount range = demand.resources().nodes();
        return range == null || range.most() <= least
                ? demand
                : demand.withResources(demand.resources().withNodes(new Resources.NodeCount(least, least)));
    }

    private Optional<Spread> spread() {
        if (required.size() < demand.placement().required().size()) {
            return Optional.empty();
        }
        int least = demand.leastNodes();
        int most = Math.min(required.size() + optional.size(), mostNodes());
        for (int tried = 0; tried <= most - least; tried++) {
            // As in Slurm: given a range, take as many nodes as are free; given none, as few as will do.
            int count = wanted.nodes() == null ? least + tried : most - tried;
            Optional<Spread> spread = count == 1 ? onOne(BY_WEIGHT) : onSeveral(count);
            if (spread.isPresent()) {
                return spread;
            }
        }
        return Optional.empty();
    }

    /** Empty if it makes no difference which nodes the job gets, or if those that suit it best fall short. */
    private Optional<Spread> onSuitedNodes(int count) {
        if (wanted.exclusive() || count == required.size() || count == required.size() + optional.size()) {
            return Optional.empty();
        }
        int gpusOnEach = (int) Math.ceilDiv(wanted.gpusOn(count), count);
        var fits = new Locality.Fit[optional.getLast().position() + 1];
        optional.forEach(offer -> fits[offer.position()] = locality.fit(offer, gpusOnEach));
        Locality.Fit first = fits[optional.getFirst().position()];
        if (optional.stream().allMatch(offer -> fits[offer.position()].equals(first))) {
            return Optional.empty();
        }
        Comparator<Offer> order = BY_WEIGHT.thenComparing(offer -> fits[offer.position()], Locality.Fit.BEST_FIRST);
        return count == 1 ? onOne(order) : onFirstOf(ranking(order), count);
    }

    private Allocation take(Spread spread, boolean nearby) {
        return new Allocation(spread.parts().stream()
                .map(part -> nearby
                        ? part.offer().takeNearby(demand, part.tasks(), part.gpus(), locality)
                        : part.offer().takeFirst(demand, part.tasks(), part.gpus()))
                .toList());
    }

    /** Every node gets a task, and a GPU if the job has any. */
    private int mostNodes() {
        int most = wanted.nodes() == null ? Integer.MAX_VALUE : wanted.nodes().most();
        if (wanted.tasks() != null) {
            most = Math.min(most, wanted.tasks());
        }
        if (wanted.gpusInAll() != null) {
            most = Math.min(most, wanted.gpusInAll().count() / Offer.leastGpus(wanted));
        }
        return most;
    }

    private Optional<Spread> onOne(Comparator<Offer> preference) {
        Comparator<Offer> order = preference.thenComparing(FULLEST);
        Offer best = null;
        for (Offer offer : required.isEmpty() ? optional : required) {
            if (suffices(1, offer.tasks(), offer.gpus())
                    && (best == null || order.compare(offer, best) < 0)
                    && offer.gives(demand, (int) wanted.tasksOn(1), (int) wanted.gpusOn(1))) {
                best = offer;
            }
        }
        return Optional.ofNullable(best).flatMap(offer -> Spread.of(demand, List.of(offer)));
    }

    private Optional<Spread> onSeveral(int count) {
        if (rankings.isEmpty()) {
            PREFERENCES.forEach(order -> rankings.add(ranking(order)));
        }
        return rankings.stream()
                .flatMap(ranking -> onFirstOf(ranking, count).stream())
                .findFirst();
    }

    private Ranking ranking(Comparator<Offer> order) {
        return new Ranking(Stream.concat(required.stream(), optional.stream().sorted(order))
                .toList());
    }

    private Optional<Spread> onFirstOf(Ranking ranking, int count) {
        return suffices(count, ranking.tasks[count], ranking.gpus[count])
                ? Spread.of(demand, ranking.offers.subList(0, count))
                : Optional.empty();
    }

    private boolean suffices(int nodes, long tasks, long gpus) {
        return tasks >= wanted.tasksOn(nodes) && gpus >= wanted.gpusOn(nodes);
    }
}
