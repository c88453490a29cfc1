package berth.schedule;

import static java.util.Objects.requireNonNull;

import berth.model.Allocation;
import berth.model.Demand;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Resources;
import berth.model.Share;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Chooses the nodes, cores and devices for one job. Among equal choices it takes the first, so that they repeat. */
final class Placer {
    /** The most that one node can give this job. */
    private record Offer(int position, Vacancy vacancy, int tasks, int gpus) {}

    /** Nodes in the site's order first; if those fall short, the roomiest. */
    private static final List<Comparator<Offer>> PREFERENCES = List.of(
            Comparator.comparingInt(Offer::position),
            Comparator.comparingInt(Offer::gpus).thenComparingInt(Offer::tasks).reversed(),
            Comparator.comparingInt(Offer::tasks).thenComparingInt(Offer::gpus).reversed());

    private final Demand demand;
    private final Resources wanted;

    private Placer(Demand demand) {
        this.demand = demand;
        this.wanted = demand.resources();
    }

    static Optional<Allocation> place(Demand demand, List<Vacancy> vacancies) {
        return new Placer(demand).placeOn(vacancies);
    }

    static boolean fitsWhenIdle(Demand demand, List<Node> nodes) {
        return place(demand, nodes.stream().map(Vacancy::idle).toList()).isPresent();
    }

    private Optional<Allocation> placeOn(List<Vacancy> vacancies) {
        var offers = new ArrayList<Offer>();
        for (Vacancy vacancy : vacancies) {
            offerOf(offers.size(), vacancy).ifPresent(offers::add);
        }
        int least = wanted.leastNodes();
        int most = Math.min(offers.size(), mostNodes());
        for (int tried = 0; tried <= most - least; tried++) {
            // As in Slurm: given a range, take as many nodes as are free; given none, as few as will do.
            int count = wanted.nodes() == null ? least + tried : most - tried;
            Optional<List<Offer>> chosen = choose(offers, count);
            if (chosen.isPresent()) {
                return chosen.map(this::divideAmong);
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
            most = Math.min(most, wanted.gpusInAll().count() / leastGpusPerNode());
        }
        return most;
    }

    private int leastGpusPerNode() {
        return Math.max(wanted.gpusOnEachNode(), wanted.gpusInAll() == null ? 0 : 1);
    }

    private Optional<Offer> offerOf(int position, Vacancy vacancy) {
        long cpus = vacancy.free().cpuCount();
        Memory perCpu = wanted.memoryPerCpu();
        if (perCpu != null) {
            cpus = Math.min(cpus, vacancy.free().memory().mebibytes() / perCpu.mebibytes());
        }
        int tasks = (int) (cpus / wanted.cpusForEachTask());
        int gpus = vacancy.devicesOfType(wanted.gpuType()).size();
        if (wanted.tasksPerNode() != null) {
            tasks = Math.min(tasks, wanted.tasksPerNode());
        }
        if (wanted.gpusPerNode() != null) {
            gpus = Math.min(gpus, wanted.gpusOnEachNode());
        }
        long leastTasks = wanted.tasks() == null ? wanted.tasksOn(1) : 1;
        boolean usable = tasks >= leastTasks
                && cpus >= demand.leastCpusPerNode()
                && gpus >= leastGpusPerNode()
                && !memoryOn(vacancy, leastTasks).exceeds(vacancy.free().memory());
        return usable ? Optional.of(new Offer(position, vacancy, tasks, gpus)) : Optional.empty();
    }

    private Memory memoryOn(Vacancy vacancy, long tasks) {
        Memory perNode = wanted.memoryPerNode();
        if (perNode == null) {
            return requireNonNull(wanted.memoryPerCpu()).times(demand.cpusFor(tasks));
        }
        return perNode.equals(Memory.NONE) ? vacancy.whole().memory() : perNode;
    }

    private Optional<List<Offer>> choose(List<Offer> offers, int count) {
        Stream<List<Offer>> candidates = count == 1
                ? offers.stream().map(List::of)
                : PREFERENCES.stream()
                        .map(order -> offers.stream().sorted(order).limit(count).toList());
        return candidates.filter(this::suffices).findFirst();
    }

    private boolean suffices(List<Offer> offers) {
        return offers.stream().mapToLong(Offer::tasks).sum() >= wanted.tasksOn(offers.size())
                && offers.stream().mapToLong(Offer::gpus).sum() >= wanted.gpusOn(offers.size());
    }

    /** Each node gets its least, and the rest fills the nodes in order. */
    private Allocation divideAmong(List<Offer> offers) {
        int leastTasks = wanted.tasks() == null ? (int) wanted.tasksOn(1) : 1;
        long spareTasks = wanted.tasksOn(offers.size()) - (long) leastTasks * offers.size();
        long spareGpus = wanted.gpusOn(offers.size()) - (long) leastGpusPerNode() * offers.size();
        var shares = new ArrayList<Share>();
        for (Offer offer : offers.stream().sorted(PREFERENCES.getFirst()).toList()) {
            int tasks = (int) Math.min(offer.tasks(), leastTasks + spareTasks);
            int gpus = (int) Math.min(offer.gpus(), leastGpusPerNode() + spareGpus);
            spareTasks -= tasks - leastTasks;
            spareGpus -= gpus - leastGpusPerNode();
            Vacancy vacancy = offer.vacancy();
            shares.add(new Share(
                    vacancy.whole().name(),
                    tasks,
                    vacancy.firstCpus(demand.cpusFor(tasks)),
                    memoryOn(vacancy, tasks),
                    vacancy.devicesOfType(wanted.gpuType()).subList(0, gpus)));
        }
        return new Allocation(shares);
    }
}
