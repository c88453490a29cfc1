package berth.cluster.layout;

import berth.model.Partition;
import berth.model.Qos;
import berth.model.TimeLimit;
import berth.slurm.HostList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One partition: its line of slurm.conf, and what the user and the accounts make of it. */
record PartitionDescription(Description described) {
    private static final List<String> KEPT = List.of(
            "Nodes",
            "Default",
            "State",
            "MaxTime",
            "DefaultTime",
            "MaxNodes",
            "PriorityTier",
            "PriorityJobFactor",
            "PreemptMode",
            "GraceTime",
            "OverSubscribe",
            "DefMemPerCPU",
            "TRESBillingWeights");

    /** berth has no such settings, and the import says so of any that is in use. */
    private static final List<String> LOST = List.of(
            "MinNodes",
            "MaxCPUsPerNode",
            "MaxCPUsPerSocket",
            "DefMemPerNode",
            "MaxMemPerCPU",
            "MaxMemPerNode",
            "ReqResv",
            "ExclusiveUser",
            "QoS");

    private static final Set<String> UNUSED = Set.of("0", "NO", "UNLIMITED");

    String name() {
        return described.name();
    }

    Map<String, String> line() {
        var line = new LinkedHashMap<String, String>();
        line.put("PartitionName", name());
        KEPT.forEach(key -> described.text(key).ifPresent(value -> line.put(key, value)));
        LOST.forEach(key ->
                described.text(key).filter(value -> !UNUSED.contains(value)).ifPresent(value -> line.put(key, value)));
        line.putAll(Configuration.pairs(described.text("JobDefaults").orElse("")));
        // 26.05 moved this out of OverSubscribe.
        if (described.says("Exclusive", "NODE") || described.says("Exclusive", "TOPO")) {
            line.put("OverSubscribe", "EXCLUSIVE");
        }
        return line;
    }

    Partition complete(Partition imported, Identity identity, Database database) {
        Optional<List<String>> accounts =
                database.accountsAmong(described.list("AllowAccounts"), described.list("DenyAccounts"));
        Optional<List<String>> qos = database.qosAmong(described.list("AllowQos"), described.list("DenyQos"));
        boolean open = letsIn(identity) && Stream.of(accounts, qos).noneMatch(Optional.of(List.of())::equals);
        Partition partition = imported.with()
                .accounts(accounts.orElse(List.of()))
                .qos(qos.orElse(List.of()))
                .entry(
                        !open
                                ? Partition.Entry.CLOSED
                                : described.says("Hidden", "YES") ? Partition.Entry.HIDDEN : Partition.Entry.OPEN)
                .build();
        return described
                .text("QoS")
                .flatMap(database::qos)
                .map(own -> limited(partition, own))
                .orElse(partition);
    }

    private boolean letsIn(Identity identity) {
        List<String> groups = described.list("AllowGroups");
        boolean inAGroup = groups.isEmpty() || groups.contains("ALL") || identity.isInAny(groups);
        boolean takesJobs = !described.says("State", "DRAIN") && !described.says("State", "INACTIVE");
        return takesJobs && (identity.user().uid() == 0 || (inAGroup && !described.says("RootOnly", "YES")));
    }

    /** A partition's own QOS binds all its jobs. These are the limits of it that a partition can state. */
    private static Partition limited(Partition partition, Qos own) {
        TimeLimit most = partition.maxTime().atMost(own.maxTime());
        Integer nodes = Stream.of(
                        partition.maxNodes(),
                        own.perJob().nodes(),
                        own.perUser().nodes())
                .filter(Objects::nonNull)
                .map(count -> Math.clamp(count.longValue(), 1, HostList.MOST_NAMES))
                .min(Comparator.naturalOrder())
                .orElse(null);
        return partition
                .with()
                .maxTime(most)
                .defaultTime(partition.defaultTime().atMost(most))
                .maxNodes(nodes)
                .build();
    }
}
