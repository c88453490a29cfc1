package berth.schedule;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import berth.model.Constraint;
import berth.model.Demand;
import berth.model.Device;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Partition;
import berth.model.Placement;
import berth.model.Refusal;
import berth.model.Resources;
import berth.model.Site;
import berth.model.Text;
import berth.schedule.place.Placer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Explains why a job can never fit a partition, and where it would. */
record Misfit(Demand demand, Resources asked, Partition partition, Site site) {
    static final String UNCOUNTABLE = "the job needs more than can be counted";

    private static final int MOST_KINDS_OF_NODE_SHOWN = 5;

    Refusal refusal() {
        return new Refusal(kind(), this::explanation);
    }

    private Refusal.Kind kind() {
        Memory least = requireNonNullElse(asked.memoryPerNode(), requireNonNullElse(asked.memoryPerCpu(), Memory.NONE));
        if (site.nodesOf(partition).stream().allMatch(node -> least.exceeds(node.memory()))) {
            return Refusal.Kind.MEMORY;
        }
        boolean unknownType = site.hasDevices()
                && site.nodes().stream()
                        .flatMap(node -> node.devices().stream())
                        .noneMatch(device -> device.isOfType(asked.gpuType()));
        return unknownType ? Refusal.Kind.GPU_TYPE : Refusal.Kind.RESOURCES;
    }

    private String explanation() {
        List<Node> nodes = site.nodesOf(partition);
        var lines = new ArrayList<String>();
        try {
            lines.add("the job needs " + needs() + ", which can never be met here");
        } catch (ArithmeticException overflow) {
            return UNCOUNTABLE;
        }
        Map<String, Long> kinds = nodes.stream()
                .collect(Collectors.groupingBy(Node::describe, LinkedHashMap::new, Collectors.counting()));
        kinds.entrySet().stream()
                .limit(MOST_KINDS_OF_NODE_SHOWN)
                .map(kind -> !site.isThisMachine()
                        ? "partition %s has %s with %s"
                                .formatted(
                                        partition.name(),
                                        Text.count(kind.getValue(), site.simulated() ? "simulated node" : "node"),
                                        kind.getKey())
                        : "this machine has " + kind.getKey())
                .forEach(lines::add);
        if (demand.leastGpus() > 0) {
            lines.addAll(site.notes());
            nodes.stream()
                    .flatMap(node -> whyNotTogether(node).stream())
                    .findFirst()
                    .ifPresent(lines::add);
        }
        Constraint constraint = demand.placement().constraint();
        if (constraint != null && nodes.stream().noneMatch(constraint::isMetBy)) {
            lines.add("no node in partition %s meets --constraint=%s"
                    .formatted(partition.name(), Text.shownWord(constraint.text())));
        }
        if (asked.shards() != null) {
            lines.add("a job's shards are all on one GPU, which has "
                    + nodes.stream().mapToInt(Node::shardsPerGpu).max().orElse(0) + " at most");
        }
        if (Placer.fitsWhenIdle(demand.withPlacement(Placement.ANYWHERE), nodes)) {
            lines.add("it fits without " + narrowingOptions());
        }
        String others = site.partitions().stream()
                .filter(other -> !other.equals(partition) && fits(other))
                .map(other -> "--partition=" + other.name())
                .collect(joining(" or "));
        if (!others.isEmpty()) {
            lines.add("it fits with " + others);
        }
        return String.join("\n", lines);
    }

    /** For a node that has enough devices of the right type. */
    private Optional<String> whyNotTogether(Node node) {
        List<Device> accepted = node.devices().stream()
                .filter(device -> demand.accepts(node, device))
                .toList();
        long wanted = Math.ceilDiv(demand.leastGpus(), demand.leastNodes());
        if (accepted.size() < wanted || Placer.hasGroupOf((int) wanted, node, demand)) {
            return Optional.empty();
        }
        return Optional.of(
                accepted.stream().allMatch(device -> device.maker() == Device.Maker.GAUDI)
                        ? "Gaudi's runtime supports 1, 2, 4 or 8 cards on a node, with neighbouring module ids"
                        : "a job's GPUs on a node are all of one maker, and are all whole GPUs or all MIG instances");
    }

    private boolean fits(Partition other) {
        return demand.placement().reservation() == null
                && Placer.fitsWhenIdle(
                        demand,
                        site.nodesOf(other).stream()
                                .filter(demand.placement()::allows)
                                .toList());
    }

    private String narrowingOptions() {
        Placement placement = demand.placement();
        var options = new LinkedHashMap<String, Boolean>();
        options.put("--nodelist", !placement.required().isEmpty());
        options.put("--exclude", !placement.excluded().isEmpty());
        options.put("--constraint", placement.constraint() != null);
        options.put("--reservation", placement.reservation() != null);
        options.put("--sockets-per-node", placement.sockets() != null);
        options.put("--cores-per-socket", placement.coresPerSocket() != null);
        options.put("--threads-per-core", placement.threadsPerCore() != null);
        options.put("--tmp", placement.scratch() != null);
        options.put("--gres-flags=enforce-binding", placement.onlyNearCores());
        options.values().removeIf(given -> !given);
        return String.join(" and ", options.keySet());
    }

    private String needs() {
        var parts = new ArrayList<String>();
        long tasks = demand.resources().tasksOn(demand.leastNodes());
        String cpus = Text.count(
                demand.withResources(demand.resources().withCpusPerNode(asked.cpusPerNode()))
                        .leastCpus(),
                "CPU");
        parts.add(tasks == 1 ? cpus : cpus + " for " + tasks + " tasks");
        // A discovered machine's default memory fits whenever the CPUs do, so it would only distract.
        if (!demand.leastMemory().equals(Memory.NONE) && (!site.isThisMachine() || asked.namesMemory())) {
            parts.add(demand.leastMemory() + " of memory" + (asked.namesMemory() ? "" : " (the default)"));
        }
        String type = asked.gpuType() == null ? "" : Text.printable(asked.gpuType()) + " ";
        if (demand.leastGpus() > 0) {
            parts.add(Text.count(demand.leastGpus(), type + "GPU"));
        }
        if (asked.shards() != null) {
            parts.add(Text.count(asked.shards().count(), type + "shard"));
        }
        return String.join(" and ", parts) + (demand.leastNodes() == 1 ? "" : " on " + demand.leastNodes() + " nodes");
    }
}
