package berth.schedule;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import berth.model.Demand;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Partition;
import berth.model.Refusal;
import berth.model.Request;
import berth.model.Resources;
import berth.model.Site;
import berth.model.Text;
import berth.model.TimeLimit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A request that the site can meet, with the site's defaults filled in.
 *
 * @param notes what was filled in that the user would not guess
 */
public record Admission(Demand demand, List<String> notes) {
    private static final int MOST_KINDS_OF_NODE_SHOWN = 5;

    public Admission {
        notes = List.copyOf(notes);
    }

    /** Throws a {@link Refusal} if the job would not fit even on an idle site. */
    public static Admission of(Request request, Site site) {
        try {
            return admit(request, site);
        } catch (ArithmeticException overflow) {
            throw new Refusal(Refusal.Kind.MEMORY, "the job needs more memory than can be counted");
        }
    }

    private static Admission admit(Request request, Site site) {
        Partition partition = partition(request.partition(), site);
        TimeLimit timeLimit = requireNonNullElse(request.timeLimit(), partition.defaultTime());
        if (timeLimit.exceeds(partition.maxTime())) {
            long most = partition.maxTime().minutes();
            throw new Refusal(
                    Refusal.Kind.TIME_LIMIT,
                    "partition %s allows %s at most; use --time=%d or less"
                            .formatted(partition.name(), Text.count(most, "minute"), most));
        }
        Resources asked = request.resources();
        Optional<FairPart> fair = FairPart.of(asked, site);
        Resources filled = namesMemory(asked)
                ? asked
                : fair.map(part -> asked.withMemory(part.memory(), null))
                        .orElseGet(() -> asked.withMemory(null, site.defaultMemoryPerCpu()));
        int leastCpus = asked.cpusPerTask() == null
                ? fair.map(part -> part.cpusFor(filled)).orElse(0)
                : 0;
        var demand = new Demand(partition.name(), timeLimit, filled, leastCpus);
        if (!Placer.fitsWhenIdle(demand, site.nodesOf(partition))) {
            throw refusal(demand, asked, partition, site);
        }
        return new Admission(
                demand, fair.flatMap(part -> part.note(asked, demand)).stream().toList());
    }

    static boolean namesMemory(Resources asked) {
        return asked.memoryPerNode() != null || asked.memoryPerCpu() != null;
    }

    private static Partition partition(@Nullable String name, Site site) {
        if (name == null) {
            return site.defaultPartition();
        }
        String known = site.partitions().stream().map(Partition::name).collect(joining(", "));
        return site.partition(name)
                .orElseThrow(() -> new Refusal(
                        Refusal.Kind.PARTITION,
                        "there is no partition \"%s\" here; leave --partition out, or choose from: %s"
                                .formatted(Text.printable(name), known)));
    }

    private static Refusal refusal(Demand demand, Resources asked, Partition partition, Site site) {
        List<Node> nodes = site.nodesOf(partition);
        var lines = new ArrayList<String>();
        lines.add("the job needs " + describe(demand, asked, site) + ", which can never be met here");
        Map<String, Long> kinds = nodes.stream()
                .collect(Collectors.groupingBy(Node::describe, LinkedHashMap::new, Collectors.counting()));
        kinds.entrySet().stream()
                .limit(MOST_KINDS_OF_NODE_SHOWN)
                .map(kind -> site.simulated()
                        ? "partition %s has %s with %s"
                                .formatted(
                                        partition.name(), Text.count(kind.getValue(), "simulated node"), kind.getKey())
                        : "this machine has " + kind.getKey())
                .forEach(lines::add);
        if (demand.leastGpus() > 0) {
            lines.addAll(site.notes());
        }
        String others = site.partitions().stream()
                .filter(other -> Placer.fitsWhenIdle(demand, site.nodesOf(other)))
                .map(other -> "--partition=" + other.name())
                .collect(joining(" or "));
        if (!others.isEmpty()) {
            lines.add("it fits with " + others);
        }
        Memory least = requireNonNullElse(asked.memoryPerNode(), requireNonNullElse(asked.memoryPerCpu(), Memory.NONE));
        boolean forMemory = nodes.stream().allMatch(node -> least.exceeds(node.memory()));
        return new Refusal(forMemory ? Refusal.Kind.MEMORY : Refusal.Kind.RESOURCES, String.join("\n", lines));
    }

    private static String describe(Demand demand, Resources asked, Site site) {
        var parts = new ArrayList<String>();
        long tasks = asked.tasksOn(asked.leastNodes());
        String cpus = Text.count(tasks * asked.cpusForEachTask(), "CPU");
        parts.add(tasks == 1 ? cpus : cpus + " for " + tasks + " tasks");
        // A discovered machine's default memory fits whenever the CPUs do, so it would only distract.
        if (!demand.leastMemory().equals(Memory.NONE) && (site.simulated() || namesMemory(asked))) {
            parts.add(demand.leastMemory() + " of memory" + (namesMemory(asked) ? "" : " (the default)"));
        }
        if (demand.leastGpus() > 0) {
            String type = asked.gpuType();
            parts.add(Text.count(demand.leastGpus(), type == null ? "GPU" : Text.printable(type) + " GPU"));
        }
        boolean onOneNode = asked.leastNodes() == 1;
        return String.join(" and ", parts) + (onOneNode ? "" : " on " + asked.leastNodes() + " nodes");
    }
}
