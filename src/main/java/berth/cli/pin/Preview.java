package berth.cli.pin;

import berth.cli.Context;
import berth.engine.Layout;
import berth.engine.LocalHost;
import berth.model.Caller;
import berth.model.Node;
import berth.model.Partition;
import berth.model.Problem;
import berth.model.Site;
import berth.model.Text;
import berth.pin.Cell;
import berth.pin.DeviceMasks;
import berth.pin.NodeView;
import berth.pin.Pinning;
import berth.pin.Rank;
import berth.service.Target;
import berth.slurm.HostList;
import berth.slurm.option.Arguments;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The plan for a whole node of a site or a cluster, before any job has it. */
record Preview(Context context, Arguments arguments) {
    /** In a job BERTH_ON is always set, and there the job's own node is meant. */
    static boolean isOfASite(Arguments arguments, Caller caller) {
        boolean isAsked = Stream.of("on", "node", "partition").anyMatch(arguments::has);
        boolean isOnANode = caller.variable("SLURMD_NODENAME").isPresent();
        boolean picksANode = arguments.has("node") || arguments.has("partition");
        return (isAsked || !isOnANode)
                && (picksANode || !Target.named(arguments.value("on"), caller).equals("local"));
    }

    Pinning pinning(Optional<Integer> ranks, Cell.@Nullable Kind kind, boolean masked) {
        Site site = site(arguments.value("on"));
        List<Node> candidates = candidates(site);
        Node node = candidates.stream()
                .filter(each -> !each.devices().isEmpty())
                .findFirst()
                .orElse(candidates.getFirst());
        var premises = new NodeView(node.name(), site.simulated(), node.topology(), node.devices(), node.cores(), null);
        // Slurm does not tell of tiles, without which only a mask that counts cards can be right.
        Map<String, String> environment = (site.simulated()
                        ? context.caller().variable(DeviceMasks.HIERARCHY)
                        : Optional.of(DeviceMasks.COMPOSITE))
                .map(hierarchy -> Map.of(DeviceMasks.HIERARCHY, hierarchy))
                .orElse(Map.of());
        var notes = new ArrayList<String>();
        if (candidates.stream().anyMatch(other -> !other.describe().equals(node.describe()))) {
            notes.add("Other nodes differ from this one; choose with --partition or --node.");
        }
        if (!site.simulated() || arguments.has("shell")) {
            notes.add(
                    "A real node may lay out and number its CPUs otherwise. For its own plan, put this in a job's script: berth pin "
                            + (arguments.has("shell") ? "--shell" : "--show"));
        }
        return Pinning.of(premises, Rank.firstOf(ranks.orElse(null)), environment, kind, masked)
                .noting(notes);
    }

    /** A site is read from its file, so that no service starts. */
    private Site site(Optional<String> on) {
        if (!Target.isCluster(Target.named(on, context.caller()))) {
            return Target.of(on, context.caller(), context.release()).loadSite(context.release());
        }
        return context.venue(on, new LocalHost())
                .engine()
                .layout()
                .map(Layout::site)
                .orElseThrow(
                        () -> new Problem(
                                "cannot read the cluster's nodes; if the site hides them, ask one with: srun berth pin --show"));
    }

    /** At least one, with the default partition's first. */
    private List<Node> candidates(Site site) {
        List<Node> nodes = arguments
                .value("partition")
                .map(name -> site.nodesOf(site.partition(name)
                        .orElseThrow(() -> unknown(
                                "partition",
                                name,
                                site.partitions().stream().map(Partition::name).toList()))))
                .orElseGet(() -> Stream.concat(site.nodesOf(site.defaultPartition()).stream(), site.nodes().stream())
                        .toList());
        if (nodes.isEmpty()) {
            throw new Problem("there is no node to plan for; name another --partition");
        }
        return arguments
                .value("node")
                .map(name -> List.of(nodes.stream()
                        .filter(node -> node.name().equals(name))
                        .findFirst()
                        .orElseThrow(() -> unknown(
                                "node",
                                name,
                                nodes.stream().map(Node::name).distinct().toList()))))
                .orElse(nodes);
    }

    private static Problem unknown(String noun, String name, List<String> known) {
        return new Problem("there is no %s %s; choose from %s"
                .formatted(noun, Text.shownWord(name), Text.printable(HostList.fold(known))));
    }
}
