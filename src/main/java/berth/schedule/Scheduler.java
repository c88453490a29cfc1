package berth.schedule;

import static java.util.Objects.requireNonNull;

import berth.model.Allocation;
import berth.model.Demand;
import berth.model.Holdup;
import berth.model.Job;
import berth.model.JobId;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Reason;
import berth.model.Share;
import berth.model.Site;
import berth.model.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * First come, first served. A job that must wait closes its partition's nodes to later jobs, so small jobs cannot
 * starve a large one. A pass stops once every partition is closed, so a long queue costs nothing.
 */
public final class Scheduler {
    private final Site site;
    private final Map<String, Vacancy> vacancies = new HashMap<>();
    private final Map<String, JobId> nodesKeptFor = new HashMap<>();
    private final Set<String> closedPartitions = new HashSet<>();
    private final List<Plan.Start> starts = new ArrayList<>();
    private final List<Holdup> holdups = new ArrayList<>();

    private Scheduler(Site site, Collection<Job> holding) {
        this.site = site;
        Map<String, List<Share>> held = holding.stream()
                .flatMap(job -> job.allocation().orElseThrow().shares().stream())
                .collect(Collectors.groupingBy(Share::node));
        for (Node node : site.nodes()) {
            List<Share> shares = held.get(node.name());
            vacancies.put(
                    node.name(),
                    shares == null ? Vacancy.idle(node) : Vacancy.idle(node).minus(shares));
        }
    }

    /** Takes the jobs that hold resources, and those that wait, oldest first. */
    public static Plan plan(Site site, Collection<Job> holding, Iterable<Job> waiting) {
        var pass = new Scheduler(site, holding);
        for (Job job : waiting) {
            if (pass.closedPartitions.size() == site.partitions().size()) {
                break;
            }
            if (!pass.closedPartitions.contains(job.demand().partition())) {
                pass.consider(job);
            }
        }
        return new Plan(pass.starts, pass.holdups);
    }

    private void consider(Job job) {
        Demand demand = job.demand();
        List<Node> nodes = site.partition(demand.partition()).map(site::nodesOf).orElse(List.of());
        List<Vacancy> all = nodes.stream().map(node -> vacancyOf(node.name())).toList();
        List<Vacancy> open = all.stream()
                .filter(vacancy -> !nodesKeptFor.containsKey(vacancy.whole().name()))
                .toList();
        Optional<Allocation> allocation = Placer.place(demand, open);
        if (allocation.isPresent()) {
            starts.add(new Plan.Start(job.id(), allocation.get()));
            for (Share share : allocation.get().shares()) {
                vacancies.put(share.node(), vacancyOf(share.node()).minus(List.of(share)));
            }
        } else if (Placer.fitsWhenIdle(demand, nodes)) {
            holdups.add(new Holdup(job.id(), demand.partition(), reason(demand, all)));
            closedPartitions.add(demand.partition());
            nodes.forEach(node -> nodesKeptFor.putIfAbsent(node.name(), job.id()));
        } else {
            holdups.add(new Holdup(job.id(), demand.partition(), new Reason.NoLongerFits()));
        }
    }

    private Vacancy vacancyOf(String node) {
        return requireNonNull(vacancies.get(node));
    }

    private Reason reason(Demand demand, List<Vacancy> nodes) {
        for (Vacancy vacancy : nodes) {
            JobId earlier = nodesKeptFor.get(vacancy.whole().name());
            if (earlier != null) {
                return new Reason.Behind(earlier);
            }
        }
        return new Reason.Shortage(lacks(demand, nodes));
    }

    /** Empty when there is enough in all, but not together on the right nodes. */
    private static List<Reason.Lack> lacks(Demand demand, List<Vacancy> nodes) {
        String type = demand.resources().gpuType();
        long gpus = nodes.stream()
                .mapToLong(node -> node.devicesOfType(type).size())
                .sum();
        long cpus = nodes.stream().mapToLong(node -> node.free().cpuCount()).sum();
        Memory memory = nodes.stream().map(node -> node.free().memory()).reduce(Memory.NONE, Memory::plus);
        var lacks = new ArrayList<Reason.Lack>();
        if (demand.leastGpus() > gpus) {
            String noun = type == null ? "GPU" : type + " GPU";
            lacks.add(new Reason.Lack(Text.count(demand.leastGpus(), noun), Long.toString(gpus)));
        }
        if (demand.leastCpus() > cpus) {
            lacks.add(new Reason.Lack(Text.count(demand.leastCpus(), "CPU"), Long.toString(cpus)));
        }
        if (demand.leastMemory().exceeds(memory)) {
            lacks.add(new Reason.Lack(demand.leastMemory() + " of memory", memory.toString()));
        }
        return lacks;
    }
}
