package berth.dialect.listing;

import static berth.slurm.option.Option.honoured;

import berth.dialect.Call;
import berth.dialect.CommonOptions;
import berth.dialect.SlurmCommand;
import berth.engine.JobFilter;
import berth.engine.Snapshot;
import berth.model.Reservation;
import berth.model.Site;
import berth.model.Text;
import berth.slurm.DateStyle;
import berth.slurm.HostList;
import berth.slurm.NodeUse;
import berth.slurm.Times;
import berth.slurm.option.Arguments;
import berth.slurm.option.OptionTable;
import berth.slurm.table.Column;
import berth.slurm.table.Columns;
import berth.slurm.table.Format;
import berth.slurm.table.Order;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

public final class Sinfo implements SlurmCommand {
    /** In these, %P and %N take the width that "#" stands for: that of the longest name listed. */
    private static final String PLAIN = "%#P %.5a %.10l %.6D %.6t %N";

    private static final String LONG = "%#P %.5a %.10l %.10s %.4r %.8h %.10g %.6D %.11T %N";
    private static final String SUMMARY = "%#P %.5a %.10l %.16F %N";
    private static final String NODES = "%#N  %.6D %.#P %6t";
    private static final String NODES_LONG = "%#N  %.6D %.#P %.11T %4c %.8z %.6m %.8d %.6w %.8f %20E";
    private static final String REASONS = "%20E %9u %19H %N";
    private static final String REASONS_LONG = "%20E %12U %19H %6t %N";
    private static final String EVERYTHING = Format.separated("abcdefghlmnoprstuvwz", "|") + "|"
            + Format.separated("ABCDEFGHILMNOPRSTUVXYZ", " |") + " ";

    private static final OptionTable OPTIONS = new OptionTable(List.of(
                    honoured("-p, --partition=NAMES", "Only these partitions.").setBy("SINFO_PARTITION"),
                    honoured("-n, --nodes=NODES", "Only these nodes."),
                    honoured("-t, --states=STATES", "Only nodes in any of these states, or with & in all of them."),
                    honoured("-r, --responding", "Only nodes that respond."),
                    honoured("-d, --dead", "Only nodes that do not respond, which a site file can simulate."),
                    honoured("-a, --all", "Hidden partitions too; berth hides none."),
                    honoured("--hide", "No hidden partitions; berth hides none."),
                    honoured("-F, --future", "Nodes that are yet to come too; there are none.")
                            .fromLaterRelease(),
                    honoured("-N, --Node", "A line for each node in each partition."),
                    honoured("-s, --summarize", "A line for each partition."),
                    honoured("-R, --list-reasons", "The nodes that are drained or down, and why."),
                    honoured("-T, --reservation", "The reservations instead."),
                    honoured("-e, --exact", "Separate lines for nodes of different sizes."),
                    honoured("-l, --long", "More columns."),
                    honoured("-o, --format=FORMAT", "The columns, such as \"%P %N %G\".")
                            .setBy("SINFO_FORMAT"),
                    honoured("-O, --Format=FIELDS", "The columns by name, such as NodeList,GresUsed:40."),
                    honoured("-S, --sort=LETTERS", "The order, in the letters of --format.")
                            .setBy("SINFO_SORT"),
                    CommonOptions.NO_HEADER,
                    CommonOptions.NO_CONVERT,
                    CommonOptions.ITERATE,
                    CommonOptions.CLUSTERS,
                    CommonOptions.HELP))
            .plus(CommonOptions.FEDERATION_OPTIONS)
            .plus(CommonOptions.DUMP_OPTIONS)
            .plus(CommonOptions.BASIC_OPTIONS);

    @Override
    public String usage() {
        return "[OPTION...]\nLists the partitions and their nodes.";
    }

    @Override
    public OptionTable options() {
        return OPTIONS;
    }

    @Override
    public int run(Call call, Arguments commandLine) {
        commandLine
                .operands()
                .forEach(word -> call.warn(Text.shownWord(word) + " is not an option, and has no effect"));
        Listings.refuseLongWithFormat(commandLine);
        Arguments all = CommonOptions.withVariables(call, commandLine, OPTIONS);
        boolean choseColumns = Stream.of("summarize", "Node", "list-reasons").anyMatch(commandLine::has);
        Arguments arguments = choseColumns ? commandLine.over(all.without("format")) : all;
        Predicate<NodeUse> wanted = wanted(arguments);
        DateStyle dates = DateStyle.of(call.caller(), call::error);
        return Listings.repeat(call, arguments, () -> {
            Snapshot snapshot = call.engine().snapshot(JobFilter.UNFINISHED);
            Listings.printHeading(call, arguments, snapshot, dates);
            if (arguments.has("reservation")) {
                listReservations(call, !arguments.has("noheader"), snapshot, dates);
            } else {
                listNodes(
                        call, arguments, members(arguments, snapshot, wanted), new NodeColumns(snapshot.site(), dates));
            }
            if (snapshot.site().simulated()) {
                call.say("these nodes and their devices are simulated");
            }
            return 0;
        });
    }

    private static Predicate<NodeUse> wanted(Arguments arguments) {
        Predicate<NodeUse> inState = arguments
                .value("states", NodeStates::parse)
                .orElse(use -> !arguments.has("list-reasons") || use.drain().isPresent());
        Optional<Set<String>> names = arguments.value("nodes", HostList::expand).map(Set::copyOf);
        boolean dead = arguments.has("dead");
        boolean responding = arguments.has("responding");
        return use -> (use.responds() ? !dead : !responding)
                && inState.test(use)
                && names.map(it -> it.contains(use.node().name())).orElse(true);
    }

    /** Each partition that was asked for, with those of its nodes that were. */
    private static List<NodeGroup> members(Arguments arguments, Snapshot snapshot, Predicate<NodeUse> wanted) {
        Site site = snapshot.site();
        Map<String, NodeUse> uses = NodeUse.of(site, snapshot.jobs(), snapshot.upkeep(), snapshot.taken()).stream()
                .filter(wanted)
                .collect(Collectors.toMap(use -> use.node().name(), use -> use));
        List<String> names = arguments.list("partition");
        return site.partitions().stream()
                .filter(partition -> names.isEmpty() || names.contains(partition.name()))
                .map(partition -> new NodeGroup(
                        partition,
                        site.nodesOf(partition).stream()
                                .flatMap(node -> Stream.ofNullable(uses.get(node.name())))
                                .toList()))
                .toList();
    }

    private static void listNodes(Call call, Arguments arguments, List<NodeGroup> partitions, NodeColumns columns) {
        Format<NodeGroup> format = format(call, arguments, partitions, columns.all());
        List<NodeGroup> rows = arguments.has("Node")
                ? partitions.stream().flatMap(Sinfo::singly).toList()
                : grouped(partitions, format.columns(), columns, arguments.has("exact"));
        Order<NodeGroup> order = columns.all()
                .order(
                        arguments.value("sort").orElse(arguments.has("Node") ? "N" : "#P,-t"),
                        letter -> call.warn("there is no column " + letter + " to sort by"));
        format.print(!arguments.has("noheader"), order.sort(rows), call::shown, call.relay()::out);
    }

    private static Stream<NodeGroup> singly(NodeGroup group) {
        return group.nodes().stream().map(use -> new NodeGroup(group.partition(), List.of(use)));
    }

    private static List<NodeGroup> grouped(
            List<NodeGroup> partitions, List<Column<NodeGroup>> shown, NodeColumns columns, boolean exact) {
        List<Column<NodeGroup>> splitting = shown.stream()
                .filter(column -> columns.splitsRows(column, exact))
                .toList();
        var rows = new LinkedHashMap<List<?>, NodeGroup>();
        var placed = new HashSet<List<?>>();
        for (NodeGroup partition : partitions) {
            if (partition.nodes().isEmpty() && shown.stream().anyMatch(columns::namesPartition)) {
                rows.put(List.of(partition.partition()), partition);
            }
            for (NodeGroup one : singly(partition).toList()) {
                List<?> looks = splitting.stream()
                        .map(column -> column.value().apply(one))
                        .toList();
                NodeUse use = one.nodes().getFirst();
                // A node in two partitions counts once in a row that covers both.
                if (placed.add(List.of(looks, use.node().name()))) {
                    rows.computeIfAbsent(looks, _ -> new NodeGroup(one.partition(), new ArrayList<>()))
                            .nodes()
                            .add(use);
                }
            }
        }
        return List.copyOf(rows.values());
    }

    private static Format<NodeGroup> format(
            Call call, Arguments arguments, List<NodeGroup> partitions, Columns<NodeGroup> columns) {
        Optional<String> option = arguments.lastOf("format", "Format");
        String given = option.flatMap(arguments::value).orElseGet(() -> standardFormat(arguments, partitions));
        boolean byName = option.equals(Optional.of("Format"));
        boolean everything = given.equalsIgnoreCase(byName ? "all" : "%all");
        return byName && !everything
                ? Format.ofNames(given, columns, field -> call.error("Invalid job format specification: " + field))
                : Format.ofLetters(
                        everything ? EVERYTHING : given,
                        columns,
                        letter -> call.relay().err("Invalid node format specification: " + letter + "\n"));
    }

    private static String standardFormat(Arguments arguments, List<NodeGroup> partitions) {
        boolean wide = arguments.has("long");
        if (arguments.has("summarize")) {
            return fitted(SUMMARY, partitions.stream());
        }
        if (arguments.has("Node")) {
            return fitted(
                    wide ? NODES_LONG : NODES,
                    partitions.stream().filter(group -> !group.nodes().isEmpty()));
        }
        if (arguments.has("list-reasons")) {
            return wide ? REASONS_LONG : REASONS;
        }
        return fitted(wide ? LONG : PLAIN, partitions.stream());
    }

    private static String fitted(String format, Stream<NodeGroup> listed) {
        int partitionWidth = "PARTITION".length();
        int nodeWidth = "NODELIST".length();
        for (NodeGroup group : listed.toList()) {
            partitionWidth = Math.max(
                    partitionWidth, NodeColumns.label(group.partition()).length());
            nodeWidth = group.nodes().stream()
                    .mapToInt(use -> use.node().name().length())
                    .reduce(nodeWidth, Math::max);
        }
        return format.replace("#P", partitionWidth + "P").replace("#N", nodeWidth + "N");
    }

    private static void listReservations(Call call, boolean header, Snapshot snapshot, DateStyle dates) {
        List<Reservation> reservations = snapshot.upkeep().reservations();
        if (reservations.isEmpty()) {
            call.relay().out("No reservations in the system\n");
            return;
        }
        var columns = new Columns<Reservation>();
        columns.add("%n", "RESV_NAME", Reservation::name);
        columns.add("%t", "STATE", it -> it.isActive(snapshot.taken()) ? "ACTIVE" : "INACTIVE");
        columns.add("%s", "START_TIME", it -> dates.write(it.start()));
        columns.add("%e", "END_TIME", it -> dates.write(it.end()));
        columns.add("%d", "DURATION", it -> Times.full(Duration.between(it.start(), it.end())));
        columns.add("%N", "NODELIST", it -> HostList.fold(it.nodes()));
        int width = reservations.stream().mapToInt(it -> it.name().length()).reduce("RESV_NAME".length(), Math::max);
        Format.of("%" + width + "n  %.8t  %.19s  %.19e  %.11d  %N", columns)
                .print(header, reservations, call::shown, call.relay()::out);
    }
}
