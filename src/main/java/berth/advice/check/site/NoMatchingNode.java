package berth.advice.check.site;

import berth.advice.check.Finding;
import berth.advice.check.Given;
import berth.advice.check.Place;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Refusal;
import berth.model.Text;
import berth.slurm.HostList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

final class NoMatchingNode implements SiteRule {
    @Override
    public String code() {
        return "no-matching-node";
    }

    @Override
    public String manual() {
        return """
                Each name exists, but no node of the partition meets the job's `--constraint`, node lists, reservation, \
                sockets, cores and `--tmp` together with its GPU type, so it would be refused. Move to a partition that has \
                such a node, or leave out the marked option.""";
    }

    @Override
    public boolean objectsTo(Attempt attempt) {
        return attempt.refuses(
                attempt.parts().oneNode(), Refusal.Kind.RESOURCES, Refusal.Kind.MEMORY, Refusal.Kind.GPU_TYPE);
    }

    @Override
    public List<String> suspects(Attempt attempt) {
        return likeliestFirst(
                attempt,
                attempt.given(
                        "tmp",
                        "extra-node-info",
                        "sockets-per-node",
                        "cores-per-socket",
                        "threads-per-core",
                        "ntasks-per-socket",
                        "exclude",
                        "constraint",
                        "nodelist",
                        "nodefile",
                        "reservation"),
                option -> Remedy.leaveOut(List.of(option)));
    }

    @Override
    public Stream<Remedy> remedies(Attempt attempt) {
        List<String> suspects = suspects(attempt);
        return Stream.concat(
                PartitionFit.ranked(attempt).stream().map(PartitionFit::move),
                IntStream.rangeClosed(1, suspects.size())
                        .mapToObj(count -> Remedy.leaveOut(suspects.subList(0, count))));
    }

    @Override
    public Finding describe(Attempt attempt, Place place) {
        String option = suspects(attempt).stream().findFirst().orElse("");
        String asked = option.isEmpty()
                ? "the job's list of nodes"
                : Given.word(option, attempt.options().value(option).orElseThrow());
        String type = attempt.request().resources().gpuType();
        String gpus = attempt.wantsDevices() ? " with " + (type == null ? "" : type + " ") + "GPUs" : "";
        List<Node> nodes = attempt.site().nodesOf(attempt.partition());
        return finding(place, "%s cannot meet %s%s".formatted(Phrases.where(attempt), asked, gpus))
                .note(whatTheNodesHave(option, nodes));
    }

    private static String whatTheNodesHave(String option, List<Node> nodes) {
        return switch (option) {
            case "constraint" -> {
                List<String> features = nodes.stream()
                        .flatMap(node -> node.allFeatures().stream())
                        .distinct()
                        .toList();
                yield features.isEmpty()
                        ? "its nodes have no features"
                        : "its nodes have, among them, " + Phrases.all(features);
            }
            case "tmp" ->
                "the largest temporary disk there holds "
                        + new Memory(most(nodes, node -> node.scratch().mebibytes()));
            case "", "exclude", "nodelist", "nodefile", "reservation" ->
                "it has " + HostList.fold(nodes.stream().map(Node::name).toList());
            default ->
                "a node there has at most %s, %s on each and %s on each core"
                        .formatted(
                                Text.count(most(nodes, Node::sockets), "socket"),
                                Text.count(most(nodes, Node::coresPerSocket), "core"),
                                Text.count(most(nodes, Node::threadsPerCore), "thread"));
        };
    }

    private static long most(List<Node> nodes, ToLongFunction<Node> measure) {
        return nodes.stream().mapToLong(measure).max().orElse(0);
    }
}
