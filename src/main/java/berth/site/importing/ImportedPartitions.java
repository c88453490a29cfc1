package berth.site.importing;

import static java.util.Objects.requireNonNull;

import berth.model.Node;
import berth.model.Partition;
import berth.model.TimeLimit;
import berth.site.Omissions;
import berth.site.PartitionTables;
import berth.site.SiteBounds;
import berth.slurm.HostList;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns PartitionName lines into partitions. */
final class ImportedPartitions {
    private static final List<String> READ = List.of(
            "PartitionName",
            "Nodes",
            "Default",
            "State",
            "MaxTime",
            "DefaultTime",
            "MaxNodes",
            "Priority",
            "PriorityTier",
            "PriorityJobFactor",
            "PreemptMode",
            "GraceTime",
            "OverSubscribe",
            "Shared",
            "Exclusive",
            "DefMemPerCPU",
            "DefMemPerGPU",
            "DefCpuPerGPU",
            "TRESBillingWeights");

    private final SlurmConf conf;
    private final List<String> allNodes;
    private final Set<String> knownNodes;
    private final Map<String, List<String>> nodeSets = new HashMap<>();
    private final Omissions omissions;

    ImportedPartitions(SlurmConf conf, List<Node> nodes, Omissions omissions) {
        this.conf = conf;
        this.allNodes = nodes.stream().map(Node::name).toList();
        this.knownNodes = Set.copyOf(allNodes);
        this.omissions = omissions;
        for (ConfLine line : conf.all("NodeSet")) {
            Stream<String> byFeature = line.text("Feature").stream()
                    .flatMap(feature -> nodes.stream()
                            .filter(node -> node.features().contains(feature))
                            .map(Node::name));
            nodeSets.put(
                    line.subject().value(),
                    Stream.concat(nodes(line).stream(), byFeature).toList());
        }
    }

    List<Partition> read() {
        List<ConfLine> lines = conf.all("PartitionName");
        if (lines.size() > SiteBounds.MOST_PARTITIONS) {
            throw lines.getLast().problem("a site may have " + SiteBounds.MOST_PARTITIONS + " partitions at most");
        }
        // As in Slurm, the last one that is marked is the default.
        Optional<ConfLine> marked = lines.reversed().stream()
                .filter(line -> line.says("Default", "YES", "TRUE", "UP", "1"))
                .findFirst();
        var partitions = new LinkedHashMap<String, Partition>();
        for (ConfLine line : lines) {
            String name = line.name("PartitionName").orElseThrow(() -> line.problem("PartitionName is empty"));
            List<String> nodes = nodes(line);
            if (nodes.isEmpty()) {
                omissions.add("the partition " + name, "it has no node");
            } else if (partitions.put(
                            name.toLowerCase(Locale.ROOT),
                            filled(Partition.of(name, nodes, marked.equals(Optional.of(line))), line))
                    != null) {
                throw line.problem("the partition " + name + " is described twice");
            }
        }
        List<Partition> all = PartitionTables.withADefault(List.copyOf(partitions.values()), allNodes);
        if (partitions.values().stream().noneMatch(Partition::isDefault)) {
            omissions.assume("that " + all.getFirst().name() + " is the default partition, since none is marked");
        }
        return all;
    }

    private Partition filled(Partition partition, ConfLine line) {
        line.noteUnread(READ, "berth's partitions have no such setting, or it needs accounts and QOS", omissions);
        if (line.text("OverSubscribe", "Shared")
                .filter(value -> value.matches("(?i)(YES|FORCE)(?!:1$).*"))
                .isPresent()) {
            omissions.add("OverSubscribe in " + partition.name(), "berth never gives a core to two jobs");
        }
        TimeLimit maxTime = line.time("MaxTime").orElse(TimeLimit.UNLIMITED);
        Optional<Integer> rank = line.number("Priority", 0, SiteBounds.HIGHEST_RANK, omissions);
        boolean wholeNodes = line.says("OverSubscribe", "EXCLUSIVE")
                || line.says("Shared", "EXCLUSIVE")
                || line.says("Exclusive", "NODE", "TOPO")
                || conf.setting("SelectType").says("SelectType", "select/linear");
        return partition
                .with()
                .up(!line.says("State", "DOWN", "DRAIN", "INACTIVE"))
                .maxTime(maxTime)
                .defaultTime(
                        line.says("DefaultTime", "NONE")
                                ? maxTime
                                : line.time("DefaultTime").orElse(maxTime).atMost(maxTime))
                .maxNodes(line.number("MaxNodes", 1, HostList.MOST_NAMES, omissions)
                        .orElse(null))
                .tier(line.number("PriorityTier", 0, SiteBounds.HIGHEST_RANK, omissions)
                        .or(() -> rank)
                        .orElse(1))
                .priority(line.number("PriorityJobFactor", 0, SiteBounds.HIGHEST_RANK, omissions)
                        .or(() -> rank)
                        .orElse(1))
                .preemption(preemption(line))
                .grace(Duration.ofSeconds(line.number("GraceTime", 0, SiteBounds.LONGEST_GRACE_SECONDS, omissions)
                        .orElse(0)))
                .exclusive(wholeNodes)
                .defaultMemoryPerCpu(line.memory("DefMemPerCPU").orElse(null))
                .defaultMemoryPerGpu(ownOrGeneral(line, "DefMemPerGPU")
                        .memory("DefMemPerGPU")
                        .orElse(null))
                .defaultCpusPerGpu(ownOrGeneral(line, "DefCpuPerGPU")
                        .number("DefCpuPerGPU", 1, SiteBounds.MOST_CPUS, omissions)
                        .orElse(null))
                .build();
    }

    private Partition.Preemption preemption(ConfLine line) {
        ConfLine type = conf.setting("PreemptType");
        if (!type.says("PreemptType", "preempt/partition_prio")) {
            type.text("PreemptType")
                    .filter(_ -> !type.says("PreemptType", "preempt/none"))
                    .ifPresent(
                            other -> omissions.add("PreemptType=" + other, "berth preempts only by partitions' tiers"));
            return Partition.Preemption.OFF;
        }
        String mode = ownOrGeneral(line, "PreemptMode")
                .text("PreemptMode")
                .orElse("OFF")
                .toUpperCase(Locale.ROOT);
        if (mode.contains("SUSPEND") || mode.contains("GANG")) {
            omissions.add("PreemptMode=" + mode, "berth does not suspend jobs");
        }
        return Stream.of(Partition.Preemption.values())
                .filter(known -> mode.contains(known.name()))
                .findFirst()
                .orElse(Partition.Preemption.OFF);
    }

    private ConfLine ownOrGeneral(ConfLine line, String key) {
        return line.text(key).isPresent() ? line : conf.setting(key);
    }

    private List<String> nodes(ConfLine line) {
        if (line.says("Nodes", "ALL")) {
            return allNodes;
        }
        Map<Boolean, List<String>> byKnown =
                line.text("Nodes").filter(list -> !list.isBlank()).map(line::hosts).orElse(List.of()).stream()
                        .flatMap(name -> nodeSets.getOrDefault(name, List.of(name)).stream())
                        .distinct()
                        .collect(Collectors.partitioningBy(knownNodes::contains));
        List<String> unknown = requireNonNull(byKnown.get(false));
        if (!unknown.isEmpty()) {
            omissions.add(
                    HostList.fold(unknown) + " from " + line.subject().value(),
                    "they are not among the imported nodes");
        }
        return HostList.sorted(requireNonNull(byKnown.get(true)));
    }
}
