package berth.advice.check.site;

import berth.advice.check.Finding;
import berth.advice.check.Place;
import berth.model.Node;
import berth.model.Placement;
import berth.model.Refusal;
import berth.model.Request;
import berth.slurm.HostList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** For each of the two lists by itself, so that both can be at fault at once. */
public final class UnknownNode implements SiteRule {
    @Override
    public String code() {
        return "unknown-node";
    }

    @Override
    public String manual() {
        return """
                `--nodelist` or `--exclude` names a node that the target lacks, so the job would be refused, even if the \
                node is only excluded. `sinfo -N` lists the nodes, and `berth run --adapt` drops another cluster's.""";
    }

    @Override
    public boolean objectsTo(Attempt attempt) {
        Placement placement = attempt.request().placement();
        return lacksAny(attempt, placement.required()) || lacksAny(attempt, placement.excluded());
    }

    @Override
    public List<String> suspects(Attempt attempt) {
        Placement placement = attempt.request().placement();
        return Stream.of(
                        lacksAny(attempt, placement.required())
                                ? attempt.given("nodelist", "nodefile")
                                : List.<String>of(),
                        lacksAny(attempt, placement.excluded()) ? attempt.given("exclude") : List.<String>of())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public Stream<Remedy> remedies(Attempt attempt) {
        List<String> faulty = faulty(attempt);
        String option = lacksAny(attempt, attempt.request().placement().required()) ? "nodelist" : "exclude";
        Stream<Remedy> respelt = faulty.size() == 1 && option.equals("nodelist")
                ? Remedy.nearestName(option, faulty.getFirst(), names(attempt))
                : Stream.empty();
        return Stream.concat(respelt, Stream.of(withoutUnknownNodes(attempt)));
    }

    @Override
    public Finding describe(Attempt attempt, Place place) {
        Set<String> known = Set.copyOf(names(attempt));
        List<String> unknown =
                faulty(attempt).stream().filter(name -> !known.contains(name)).toList();
        return finding(
                        place,
                        "there %s %s here"
                                .formatted(
                                        unknown.size() == 1 ? "is no node" : "are no nodes",
                                        Phrases.quoted(HostList.fold(unknown))))
                .note("the target has " + HostList.fold(HostList.sorted(known)))
                .note(Refusal.ADAPT);
    }

    /** Mends the first list that is at fault. The job keeps the number of nodes that its list gave it. */
    public static Remedy withoutUnknownNodes(Attempt attempt) {
        Request request = attempt.request();
        Set<String> known = Set.copyOf(names(attempt));
        List<String> kept = faulty(attempt).stream().filter(known::contains).toList();
        List<String> required = request.placement().required();
        if (!lacksAny(attempt, required)) {
            return Remedy.set("exclude", HostList.fold(kept));
        }
        Remedy dropped = Remedy.leaveOut(attempt.given("nodefile")).and(Remedy.set("nodelist", HostList.fold(kept)));
        return required.size() > request.resources().leastNodes()
                ? dropped.and(Remedy.set("nodes", required.size()))
                : dropped;
    }

    private static List<String> faulty(Attempt attempt) {
        Placement placement = attempt.request().placement();
        return lacksAny(attempt, placement.required()) ? placement.required() : placement.excluded();
    }

    private static boolean lacksAny(Attempt attempt, List<String> nodes) {
        return !nodes.isEmpty()
                && attempt.refuses(
                        attempt.parts().placedBy(Placement.ANYWHERE.withExcluded(nodes)), Refusal.Kind.NODE_NAME);
    }

    private static List<String> names(Attempt attempt) {
        return attempt.site().nodes().stream().map(Node::name).toList();
    }
}
