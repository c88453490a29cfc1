package berth.dialect;

import static berth.slurm.Option.honoured;

import berth.engine.JobFilter;
import berth.engine.Snapshot;
import berth.model.Allocation;
import berth.model.Job;
import berth.model.JobState;
import berth.model.Node;
import berth.model.Partition;
import berth.model.Share;
import berth.model.Site;
import berth.slurm.Arguments;
import berth.slurm.Format;
import berth.slurm.HostList;
import berth.slurm.Option;
import berth.slurm.OptionTable;
import berth.slurm.Times;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

final class Sinfo implements SlurmCommand {
    private static final OptionTable OPTIONS = OptionTable.of(
            List.of(
                    honoured("-p, --partition=NAMES", "Only these partitions."),
                    honoured("-a, --all", "Hidden partitions too; berth hides none."),
                    honoured("-h, --noheader", "Leave the header out."),
                    honoured("--help", "Show this help."),
                    honoured("--usage", "Show this help."),
                    honoured("-V, --version", "Show the version.")),
            Option.refused("""
                    -M,--clusters= -d,--dead -e,--exact --federation -o,--format= -O,--Format= --hide -i,--iterate= --json
                    -R,--list-reasons --local -l,--long --noconvert -N,--Node -n,--nodes= -T,--reservation -r,--responding
                    -S,--sort= -t,--states= -s,--summarize -v,--verbose --yaml
                    """));

    /** In the order that Slurm lists them. */
    private enum State {
        COMP,
        MIX,
        ALLOC,
        IDLE
    }

    private record Row(Partition partition, State state, List<String> nodes) {}

    private static final Map<String, Format.Column<Row>> COLUMNS = Map.of(
            "P", new Format.Column<>("PARTITION", row -> label(row.partition)),
            "a", new Format.Column<>("AVAIL", _ -> "up"),
            "l",
                    new Format.Column<>(
                            "TIMELIMIT",
                            row -> row.partition
                                    .maxTime()
                                    .duration()
                                    .map(Times::compact)
                                    .orElse("infinite")),
            "D", new Format.Column<>("NODES", row -> Integer.toString(row.nodes.size())),
            "t", new Format.Column<>("STATE", row -> row.state.name().toLowerCase(Locale.ROOT)),
            "N", new Format.Column<>("NODELIST", row -> HostList.fold(row.nodes)));

    @Override
    public String usage() {
        return "[OPTION...]\nLists the partitions and their nodes.";
    }

    @Override
    public OptionTable options() {
        return OPTIONS;
    }

    @Override
    public int run(Call call, Arguments arguments) {
        SlurmCommand.rejectOperands(arguments);
        Snapshot snapshot = call.engine().snapshot(JobFilter.UNFINISHED);
        Site site = snapshot.site();
        Function<Node, State> states = states(snapshot.jobs());
        List<String> wanted = arguments.list("partition");
        var rows = new ArrayList<Row>();
        for (Partition partition : site.partitions()) {
            if (wanted.isEmpty() || wanted.contains(partition.name())) {
                site.nodesOf(partition).stream()
                        .collect(Collectors.groupingBy(
                                states, TreeMap::new, Collectors.mapping(Node::name, Collectors.toList())))
                        .forEach((state, nodes) -> rows.add(new Row(partition, state, nodes)));
            }
        }
        int width =
                rows.stream().mapToInt(row -> label(row.partition).length()).reduce("PARTITION".length(), Math::max);
        var format = new Format<>("%" + width + "P %.5a %.10l %.6D %.6t %N", COLUMNS);
        call.relay().out(format.table(!arguments.has("noheader"), rows, call::shown));
        if (site.simulated()) {
            call.say("these nodes and their devices are simulated");
        }
        return 0;
    }

    private static String label(Partition partition) {
        return partition.name() + (partition.isDefault() ? "*" : "");
    }

    private static Function<Node, State> states(List<Job> jobs) {
        var busyCpus = new HashMap<String, Integer>();
        var completing = new HashSet<String>();
        for (Job job : jobs) {
            for (Share share : job.allocation().map(Allocation::shares).orElse(List.of())) {
                busyCpus.merge(share.node(), share.cpus().size(), Integer::sum);
                if (job.state() == JobState.COMPLETING) {
                    completing.add(share.node());
                }
            }
        }
        return node -> {
            int busy = busyCpus.getOrDefault(node.name(), 0);
            if (completing.contains(node.name())) {
                return State.COMP;
            }
            return busy == 0 ? State.IDLE : busy < node.cpuCount() ? State.MIX : State.ALLOC;
        };
    }
}
