package berth.site;

import berth.model.Account;
import berth.model.Partition;
import berth.model.Policy;
import berth.model.Qos;
import berth.model.TimeLimit;
import berth.site.toml.Section;
import berth.slurm.HostList;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads the [[partitions]] tables. */
public final class PartitionTables {

    private final List<String> allNodes;
    private final Set<String> knownNodes;
    private final Policy policy;
    private boolean hasDefault;

    private PartitionTables(List<String> nodes, Policy policy) {
        this.allNodes = List.copyOf(nodes);
        this.knownNodes = Set.copyOf(nodes);
        this.policy = policy;
    }

    static List<Partition> read(Section top, List<String> nodes, Policy policy) {
        var tables = new PartitionTables(nodes, policy);
        return withADefault(top.named("partitions", SiteBounds.MOST_PARTITIONS, tables::partition), nodes);
    }

    /** If none is marked, the first is the default. If there is none at all, "main" has every node. */
    public static List<Partition> withADefault(List<Partition> partitions, List<String> nodes) {
        var all = new ArrayList<>(partitions.isEmpty() ? List.of(Partition.of("main", nodes, true)) : partitions);
        if (all.stream().noneMatch(Partition::isDefault)) {
            all.set(0, all.getFirst().withIsDefault(true));
        }
        return all;
    }

    private Partition partition(Section section, String name) {
        section.allowing(
                "name",
                "nodes",
                "default",
                "up",
                "max_time",
                "default_time",
                "max_nodes",
                "tier",
                "priority",
                "preemption",
                "grace_seconds",
                "beyond_limits",
                "exclusive",
                "default_memory_per_cpu",
                "default_memory_per_gpu",
                "default_cpus_per_gpu",
                "accounts",
                "qos");
        TimeLimit maxTime = section.time("max_time").orElse(TimeLimit.UNLIMITED);
        TimeLimit defaultTime = section.time("default_time").orElse(maxTime);
        if (defaultTime.exceeds(maxTime)) {
            throw section.problem("default_time", "is longer than max_time");
        }
        List<String> accounts = policy.accounts().stream().map(Account::name).toList();
        return Partition.of(name, nodes(section), isDefault(section))
                .with()
                .up(section.flag("up").orElse(true))
                .maxTime(maxTime)
                .defaultTime(defaultTime)
                .maxNodes(section.number("max_nodes", 1, HostList.MOST_NAMES).orElse(null))
                .tier(section.number("tier", 0, SiteBounds.HIGHEST_RANK).orElse(1))
                .priority(section.number("priority", 0, SiteBounds.HIGHEST_RANK).orElse(1))
                .preemption(section.choice("preemption", Partition.Preemption.values())
                        .orElse(Partition.Preemption.OFF))
                .grace(Duration.ofSeconds(section.number("grace_seconds", 0, SiteBounds.LONGEST_GRACE_SECONDS)
                        .orElse(0)))
                .beyondLimits(section.flag("beyond_limits").orElse(false))
                .exclusive(section.flag("exclusive").orElse(false))
                .defaultMemoryPerCpu(section.memory("default_memory_per_cpu").orElse(null))
                .defaultMemoryPerGpu(section.memory("default_memory_per_gpu").orElse(null))
                .defaultCpusPerGpu(section.number("default_cpus_per_gpu", 1, SiteBounds.MOST_CPUS)
                        .orElse(null))
                .accounts(PolicyTables.references(section, "accounts", accounts))
                .qos(PolicyTables.references(
                        section, "qos", policy.qos().stream().map(Qos::name).toList()))
                .build();
    }

    private boolean isDefault(Section section) {
        boolean marked = section.flag("default").orElse(false);
        if (marked && hasDefault) {
            throw section.problem("default", "is true, but only one partition can be the default");
        }
        hasDefault |= marked;
        return marked;
    }

    private List<String> nodes(Section section) {
        List<String> nodes = section.hosts("nodes")
                .map(named -> named.stream().distinct().toList())
                .orElse(allNodes);
        for (String node : nodes) {
            if (!knownNodes.contains(node)) {
                throw section.problem(
                        "nodes",
                        "names " + node + ", which is not among this site's nodes; leave the key out for all of them");
            }
        }
        return nodes;
    }
}
