package berth.dialect.listing;

import static java.util.stream.Collectors.joining;

import berth.dialect.SlurmCommands;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Partition;
import berth.model.Site;
import berth.model.TimeLimit;
import berth.model.Upkeep;
import berth.os.Load;
import berth.slurm.DateStyle;
import berth.slurm.HostList;
import berth.slurm.NodeUse;
import berth.slurm.Times;
import berth.slurm.table.Column;
import berth.slurm.table.Columns;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The columns that sinfo can show, and which of them put nodes that differ on separate rows. */
final class NodeColumns {
    private static final String NULL = "(null)";
    private static final String UNKNOWN = "Unknown";
    private static final Pattern NUMBERED = Pattern.compile("(.*?)(\\d{0,18})");

    private final Columns<NodeGroup> columns = new Columns<>();
    private final Set<Column<NodeGroup>> splitting = new HashSet<>();
    private final Set<Column<NodeGroup>> ranged = new HashSet<>();
    private final Set<Column<NodeGroup>> namingPartition = new HashSet<>();

    NodeColumns(Site site, DateStyle dates) {
        addPartition(site);
        addStates(dates);
        addHardware(site);
        addTotals();
    }

    Columns<NodeGroup> all() {
        return columns;
    }

    /** Unless {@code exact}, nodes of several sizes share a row, which shows the least with a "+". */
    boolean splitsRows(Column<NodeGroup> column, boolean exact) {
        return splitting.contains(column) || (exact && ranged.contains(column));
    }

    boolean namesPartition(Column<NodeGroup> column) {
        return namingPartition.contains(column);
    }

    static String label(Partition partition) {
        return partition.name() + (partition.isDefault() ? "*" : "");
    }

    private void addPartition(Site site) {
        Function<NodeGroup, Partition> partition = NodeGroup::partition;
        Function<NodeGroup, String> name = partition.andThen(Partition::name);
        namingPartition.add(addSplitting(
                "%P Partition",
                Column.of("PARTITION", partition.andThen(NodeColumns::label)).sortedBy(name)));
        namingPartition.add(addSplitting("%R PartitionName", Column.of("PARTITION", name)));
        List<String> order = site.partitions().stream().map(Partition::name).toList();
        columns.add("%#P", "", name.andThen(order::indexOf));
        addSetting("%a Available", "AVAIL", it -> it.up() ? "up" : "down");
        addSplitting(
                "%l Time",
                Column.of("TIMELIMIT", partition.andThen(it -> limit(it.maxTime())))
                        .sortedBy(partition.andThen(it ->
                                it.maxTime().duration().map(Duration::toMinutes).orElse(Long.MAX_VALUE))));
        addSetting(
                "%L DefaultTime",
                "DEFAULTTIME", it -> it.defaultTime().equals(it.maxTime()) ? "n/a" : limit(it.defaultTime()));
        addSetting(
                "%s Size",
                "JOB_SIZE",
                it -> it.maxNodes() == null ? "1-infinite" : it.maxNodes() == 1 ? "1" : "1-" + it.maxNodes());
        addSetting("%h OverSubscribe", "OVERSUBSCRIBE", it -> it.exclusive() ? "EXCLUSIVE" : "NO");
        addSetting("%M PreemptMode", "PREEMPT_MODE", Partition::preemption);
        addSetting("%p PriorityTier", "PRIO_TIER", Partition::tier);
        addSetting("%I PriorityJobFactor", "PRIO_JOB_FACTOR", Partition::priority);
        columns.addFixed("%g Groups", "GROUPS", "all");
        columns.addFixed("%r Root", "ROOT", "no");
        columns.addFixed("%S AllocNodes", "ALLOCNODES", "all");
        columns.addFixed("%B MaxCPUsPerNode", "MAX_CPUS_PER_NODE", "UNLIMITED");
        columns.addFixed("%V Cluster", "CLUSTER", site.name());
    }

    private void addStates(DateStyle dates) {
        Function<NodeGroup, Integer> rank =
                group -> group.first().map(NodeUse::rank).orElse(0);
        addSplitting(
                "%t StateCompact", fact("STATE", NodeUse::compactState, "n/a").sortedBy(rank));
        addSplitting("%T StateLong", fact("STATE", NodeUse::spelledState, "n/a").sortedBy(rank));
        addSplitting("StateComplete", fact("STATECOMPLETE", NodeColumns::completeState, "n/a"));
        addDrain("%E Reason", "REASON", Upkeep.Drain::reason, "none");
        addDrain("%H TimeStamp", "TIMESTAMP", drain -> dates.write(drain.since()), UNKNOWN);
        addDrain("%u User", "USER", drain -> drain.by().name(), UNKNOWN);
        addDrain(
                "%U UserLong",
                "USER", drain -> drain.by().name() + "(" + drain.by().uid() + ")", UNKNOWN);
        addSplitting("AllocMem", fact("ALLOCMEM", use -> use.memory().mebibytes(), 0));
        addSplitting("GresUsed", fact("GRES_USED", NodeUse::gresUsed, NULL));
    }

    private void addHardware(Site site) {
        Function<NodeGroup, ?> firstName = group -> group.nodes().stream()
                .findFirst()
                .map(use -> nameKey(use.node().name()))
                .orElse(List.of());
        addSplitting(
                "%n NodeHost", fact("HOSTNAMES", use -> use.node().name(), "").sortedBy(firstName));
        addSplitting(
                "%o NodeAddr",
                fact(
                        "NODE_ADDR",
                        use -> site.simulated() ? "127.0.0.1" : use.node().name(),
                        ""));
        columns.add("%N NodeList", Column.of("NODELIST", NodeColumns::nodeList).sortedBy(firstName));
        addSplitting("%f Features", fact("AVAIL_FEATURES", NodeColumns::features, NULL));
        addSplitting("%b features_act", fact("ACTIVE_FEATURES", NodeColumns::features, NULL));
        addSplitting("%G Gres", fact("GRES", NodeUse::gres, NULL));
        addRange("%c CPUs", "CPUS", Node::cpuCount);
        addRange("%X Sockets", "SOCKETS", Node::sockets);
        addRange("%Y Cores", "CORES", Node::coresPerSocket);
        addRange("%Z Threads", "THREADS", Node::threadsPerCore);
        addRange("%m Memory", "MEMORY", node -> node.memory().mebibytes());
        addRange("%d Disk", "TMP_DISK", node -> node.scratch().mebibytes());
        addRange("%w Weight", "WEIGHT", Node::weight);
        List<ToLongFunction<Node>> shape = List.of(Node::sockets, Node::coresPerSocket, Node::threadsPerCore);
        Column<NodeGroup> shapes = Column.<NodeGroup>of(
                        "S:C:T",
                        group -> shape.stream().map(size -> range(group, size)).collect(joining(":")))
                .sortedBy(
                        group -> shape.stream().map(size -> least(group, size)).toList());
        columns.add("%z SocketCoreThread", shapes);
        ranged.add(shapes);
        // Nothing measures a simulated node.
        columns.add(
                "%O CPUsLoad",
                "CPU_LOAD", _ -> site.simulated() ? "N/A" : Load.average().orElse("N/A"));
        columns.add(
                "%e FreeMem",
                "FREE_MEM",
                _ -> site.simulated()
                        ? "N/A"
                        : Load.freeMemory().<Object>map(Memory::mebibytes).orElse("N/A"));
        columns.addFixed("%v Version", "VERSION", SlurmCommands.SLURM_RELEASE);
        columns.addFixed("Port", "PORT", 0);
        columns.addFixed("Comment", "COMMENT", NULL);
        columns.addFixed("Extra", "EXTRA", NULL);
    }

    private void addTotals() {
        Function<NodeGroup, Long> busy =
                group -> group.count(use -> !use.shares().isEmpty());
        Function<NodeGroup, Long> idle = group ->
                group.count(use -> use.shares().isEmpty() && use.drain().isEmpty());
        columns.add("%D Nodes", "NODES", group -> group.nodes().size());
        columns.add(
                "%A NodeAI",
                Column.<NodeGroup>of("NODES(A/I)", group -> busy.apply(group) + "/" + idle.apply(group))
                        .sortedBy(busy));
        columns.add(
                "%F NodeAIOT",
                Column.<NodeGroup>of(
                                "NODES(A/I/O/T)",
                                group -> breakdown(
                                        busy.apply(group),
                                        idle.apply(group),
                                        group.nodes().size()))
                        .sortedBy(busy));
        columns.add(
                "%C CPUsState",
                Column.<NodeGroup>of(
                                "CPUS(A/I/O/T)",
                                group -> breakdown(
                                        group.sum(NodeUse::cpus),
                                        group.sum(use -> use.drain().isEmpty()
                                                ? Math.max(0, use.node().cpuCount() - use.cpus())
                                                : 0),
                                        group.sum(use -> use.node().cpuCount())))
                        .sortedBy(group -> group.sum(NodeUse::cpus)));
    }

    private Column<NodeGroup> addSplitting(String keys, Column<NodeGroup> column) {
        columns.add(keys, column);
        splitting.add(column);
        return column;
    }

    private void addSetting(String keys, String title, Function<Partition, ?> setting) {
        addSplitting(keys, Column.of(title, group -> setting.apply(group.partition())));
    }

    private void addDrain(String keys, String title, Function<Upkeep.Drain, String> fact, String ifNone) {
        addSplitting(keys, fact(title, use -> use.drain().map(fact).orElse(ifNone), ifNone));
    }

    private void addRange(String keys, String title, ToLongFunction<Node> size) {
        Column<NodeGroup> column =
                Column.<NodeGroup>of(title, group -> range(group, size)).sortedBy(group -> least(group, size));
        columns.add(keys, column);
        ranged.add(column);
    }

    private static Column<NodeGroup> fact(String title, Function<NodeUse, Object> fact, Object ifNoNode) {
        return Column.of(title, group -> group.first().map(fact).orElse(ifNoNode));
    }

    private static long least(NodeGroup group, ToLongFunction<Node> size) {
        return group.nodes().stream().map(NodeUse::node).mapToLong(size).min().orElse(0);
    }

    private static String range(NodeGroup group, ToLongFunction<Node> size) {
        long least = least(group, size);
        return least + (group.count(use -> size.applyAsLong(use.node()) > least) > 0 ? "+" : "");
    }

    private static String breakdown(long busy, long idle, long total) {
        return busy + "/" + idle + "/" + Math.max(0, total - busy - idle) + "/" + total;
    }

    private static String limit(TimeLimit limit) {
        return limit.duration().map(Times::compact).orElse("infinite");
    }

    private static String features(NodeUse use) {
        return use.node().allFeatures().isEmpty()
                ? NULL
                : String.join(",", use.node().allFeatures());
    }

    private static String completeState(NodeUse use) {
        // Unlike scontrol, sinfo does not call a node mixed while it drains.
        return use.completeState().replace("MIXED+DRAIN", "ALLOCATED+DRAIN").toLowerCase(Locale.ROOT);
    }

    private static String nodeList(NodeGroup group) {
        List<String> names =
                group.nodes().stream().map(use -> use.node().name()).toList();
        return HostList.fold(HostList.sorted(names));
    }

    /** Puts "n9" before "n10". */
    private static List<Object> nameKey(String name) {
        Matcher parts = NUMBERED.matcher(name);
        return parts.matches() && !parts.group(2).isEmpty()
                ? List.of(parts.group(1), Long.parseLong(parts.group(2)))
                : List.of(name);
    }
}
