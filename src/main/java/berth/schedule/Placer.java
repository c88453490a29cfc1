package berth.schedule;

import berth.model.Allocation;
import berth.model.Demand;
import berth.model.Node;
import berth.model.Resources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Chooses the nodes for one job, and divides it among them. Among equal choices it takes the first, so that they repeat. */
final class Placer {
    private static final Comparator<Offer> BY_WEIGHT =
            Comparator.comparingInt(offer -> offer.vacancy().node().weight());
    private static final Comparator<Offer> BY_POSITION = Comparator.comparingInt(Offer::position);

    /** The fullest node that will do, which leaves room for larger jobs. */
    private static final Comparator<Offer> BEST_FIT =
            BY_WEIGHT.thenComparingInt(offer -> offer.vacancy().cpuCount());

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
    private final List<Offer> required = new ArrayList<>();
    private final List<Offer> optional = new ArrayList<>();
    private final List<Ranking> rankings = new ArrayList<>();

    private Placer(Demand demand, List<Vacancy> vacancies) {
        this.demand = demand;
        this.wanted = demand.resources();
        Set<String> named = Set.copyOf(demand.placement().required());
        for (int i = 0; i < vacancies.size(); i++) {
            Offer offer = Offer.of(i, vacancies.get(i), demand);
            if (offer != null) {
                (named.contains(offer.vacancy().node().name()) ? required : optional).add(offer);
            }
        }
    }

    /** The vacancies are those of nodes that the job may use. */
    static Optional<Allocation> place(Demand demand, List<Vacancy> vacancies) {
        return new Placer(demand, vacancies).place();
    }

    static Optional<Allocation> placeWhenIdle(Demand demand, List<Node> nodes) {
        return place(demand, nodes.stream().map(Vacancy::idle).toList());
    }

    /** The same demand, content with the low end of its range of nodes. */
    static Demand onFewestNodes(Demand demand) {
        int least = demand.leastNodes();
        Resources.NodeCount range = demand.resources().nodes();
        return range == null || range.most() <= least
                ? demand
                : demand.withResources(demand.resources().withNodes(new Resources.NodeCount(least, least)));
    }

    private Optional<Allocation> place() {
        if (required.size() < demand.placement().required().size()) {
            return Optional.empty();
        }
        int least = demand.leastNodes();
        int most = Math.min(required.size() + optional.size(), mostNodes());
        for (int tried = 0; tried <= most - least; tried++) {
            // As in Slurm: given a range, take as many nodes as are free; given none, as few as will do.
            int count = wanted.nodes() == null ? least + tried : most - tried;
            Optional<Allocation> allocation = (count == 1 ? chooseOne() : choose(count)).flatMap(this::divideAmong);
            if (allocation.isPresent()) {
                return allocation;
            }
        }
        return Optional.empty();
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

    private Optional<List<Offer>> chooseOne() {
        Offer best = null;
        for (Offer offer : required.isEmpty() ? optional : required) {
            if (suffices(1, offer.tasks(), offer.gpus())
                    && offer.gives(demand, (int) wanted.gpusOn(1))
                    && (best == null || BEST_FIT.compare(offer, best) < 0)) {
                best = offer;
            }
        }
        return Optional.ofNullable(best).map(List::of);
    }

    private Optional<List<Offer>> choose(int count) {
        if (rankings.isEmpty()) {
            PREFERENCES.forEach(order -> rankings.add(new Ranking(
                    Stream.concat(required.stream(), optional.stream().sorted(order))
                            .toList())));
        }
        return rankings.stream()
                .filter(ranking -> suffices(count, ranking.tasks[count], ranking.gpus[count]))
                .findFirst()
                .map(ranking -> ranking.offers.subList(0, count));
    }

    private boolean suffices(int nodes, long tasks, long gpus) {
        return tasks >= wanted.tasksOn(nodes) && gpus >= wanted.gpusOn(nodes);
    }

    /** Empty if the nodes have enough, but not in groups that add up to it. */
    private Optional<Allocation> divideAmong(List<Offer> chosen) {
        List<Offer> offers = chosen.stream().sorted(BY_POSITION).toList();
        int count = offers.size();
        int leastTasks = Offer.leastTasks(wanted);
        int leastGpus = Offer.leastGpus(wanted);
        long allTasks = wanted.tasksOn(count);
        Division.Rule inGroups = (i, gpus) -> offers.get(i).gives(demand, gpus);
        if (wanted.tasksPerGpu() != null && leastGpus > 0) {
            int perGpu = wanted.tasksPerGpu();
            return new Division(
                            wanted.gpusOn(count),
                            count,
                            _ -> leastGpus,
                            i -> offers.get(i).gpus())
                    .obeying(inGroups)
                    .map(gpus -> allocation(
                            offers,
                            new Division(allTasks, count, _ -> leastTasks, i -> gpus[i] * perGpu).filled(),
                            gpus));
        }
        int perTask = wanted.gpusForEachTask();
        IntUnaryOperator even = i -> Math.clamp(
                Math.ceilDiv(allTasks - i, count), leastTasks, offers.get(i).tasks());
        return new Division(
                        allTasks,
                        count,
                        cpusAreSettled() ? even : _ -> leastTasks,
                        i -> offers.get(i).tasks())
                .obeying((i, tasks) -> inGroups.allows(i, perTask == 0 ? 0 : Math.max(leastGpus, tasks * perTask)))
                .flatMap(tasks -> new Division(
                                wanted.gpusOn(count),
                                count,
                                i -> Math.max(leastGpus, tasks[i] * perTask),
                                i -> offers.get(i).gpus())
                        .obeying(inGroups)
                        .map(gpus -> allocation(offers, tasks, gpus)));
    }

    private Allocation allocation(List<Offer> offers, int[] tasks, int[] gpus) {
        return new Allocation(IntStream.range(0, offers.size())
                .mapToObj(i -> offers.get(i).take(demand, tasks[i], gpus[i]))
                .toList());
    }

    /** Where a node's CPUs do not follow from its tasks, packing would gain nothing, so the tasks are shared evenly. */
    private boolean cpusAreSettled() {
        return wanted.exclusive()
                || wanted.overcommit()
                || (wanted.cpusPerGpu() != null && wanted.gpusPerNode() != null);
    }
}
