package berth.advice.check.site;

import berth.model.Constraint;
import berth.model.Node;
import berth.model.Placement;
import berth.model.Resources;
import berth.model.Text;
import berth.slurm.HostList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** The nodes that a job may use, for the numbers in a finding. */
record EligibleNodes(Attempt attempt, List<Node> nodes) {
    /** The nodes that pass its constraint and its lists, and have a device of its type if it wants one. */
    static EligibleNodes of(Attempt attempt) {
        Placement placement = attempt.request().placement();
        boolean onlyListed =
                placement.required().size() >= attempt.request().resources().leastNodes();
        EligibleNodes all = new EligibleNodes(attempt, attempt.site().nodesOf(attempt.partition()));
        return all.with(node -> placement.allows(node)
                && (!onlyListed || placement.required().contains(node.name()))
                && attempt.reservation()
                        .filter(kept -> !kept.nodes().contains(node.name()))
                        .isEmpty()
                && (!attempt.wantsDevices() || all.gpus(node) > 0));
    }

    EligibleNodes with(Predicate<Node> test) {
        return new EligibleNodes(attempt, nodes.stream().filter(test).toList());
    }

    /** Leaves out the nodes that are too small for its GPUs. */
    EligibleNodes withItsGpus() {
        return with(node -> gpus(node) >= attempt.request().resources().gpusOnEachNode());
    }

    /** Of the kind that the job asks for. */
    long gpus(Node node) {
        Constraint constraint = attempt.request().placement().constraint();
        String type = attempt.request().resources().gpuType();
        return node.devices().stream()
                .filter(device -> device.isOfType(type) && (constraint == null || constraint.isMetBy(node, device)))
                .count();
    }

    long most(ToLongFunction<Node> measure) {
        return nodes.stream().mapToLong(measure).max().orElse(0);
    }

    long total(ToLongFunction<Node> measure) {
        return nodes.stream().mapToLong(measure).sum();
    }

    /** Whether some of the partition's nodes are left out. */
    boolean isNarrowed() {
        return nodes.size() < attempt.partition().nodes().size();
    }

    /** For what one node must have, such as "6 GPUs". */
    String noneHas(String need) {
        return !attempt.site().isThisMachine()
                ? "no node %sin %s has %s"
                        .formatted(isNarrowed() ? "that suits the job " : "", Phrases.where(attempt), need)
                : "this machine does not have " + need;
    }

    /** For what its nodes must have together. */
    String cannotGive(String need) {
        Resources asked = attempt.request().resources();
        boolean bound =
                asked.nodes() != null && asked.nodes().least() == asked.nodes().most();
        return "%s cannot give the job %s%s"
                .formatted(Phrases.where(attempt), need, bound ? " on " + Text.count(asked.leastNodes(), "node") : "");
    }

    String largest(ToLongFunction<Node> measure, LongFunction<String> amount) {
        long most = most(measure);
        List<String> names = with(node -> measure.applyAsLong(node) == most).names();
        if (attempt.site().isThisMachine()) {
            return "it has " + amount.apply(most);
        }
        return (names.size() == 1 ? "the largest node, %s, has %s" : "the largest nodes, %s, have %s each")
                .formatted(HostList.fold(names), amount.apply(most));
    }

    List<String> names() {
        return nodes.stream().map(Node::name).toList();
    }
}
