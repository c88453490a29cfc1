package berth.advice.check.site;

import berth.advice.check.Finding;
import berth.advice.check.Place;
import berth.model.Demand;
import berth.model.Node;
import berth.model.Resources;
import berth.model.Text;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

final class TooManyCpus implements SiteRule {
    @Override
    public String code() {
        return "too-many-cpus";
    }

    @Override
    public String manual() {
        return """
                The partition cannot give the job that many CPUs, so it would be refused. A task's CPUs are all on one node, \
                and a node needs those of all its tasks. With `--hint=nomultithread` each one takes a whole core.""";
    }

    @Override
    public boolean objectsTo(Attempt attempt) {
        return attempt.cannotHold(attempt.parts().withCpus());
    }

    @Override
    public List<String> suspects(Attempt attempt) {
        return likeliestFirst(attempt, counts(attempt), option -> Remedy.set(option, 1));
    }

    @Override
    public Stream<Remedy> remedies(Attempt attempt) {
        Resources asked = attempt.request().resources();
        boolean onlyTasksCount = asked.nodes() != null
                && asked.tasks() != null
                && asked.tasksPerNode() == null
                && !attempt.wantsDevices();
        EligibleNodes eligible = EligibleNodes.of(attempt);
        long tasksOnANode = Math.max(1, eligible.most(node -> cpus(attempt, node)) / asked.cpusForEachTask());
        Stream<Remedy> moreNodes = onlyTasksCount
                ? Stream.of(Remedy.set("nodes", Math.ceilDiv(asked.tasksOn(1), tasksOnANode))
                        .withPurpose("for all its tasks"))
                : Stream.empty();
        return Stream.concat(moreNodes, fewer(this, attempt, suspects(attempt)));
    }

    @Override
    public Finding describe(Attempt attempt, Place place) {
        Demand demand = attempt.demand();
        Resources asked = demand.resources();
        EligibleNodes eligible = EligibleNodes.of(attempt).withItsGpus();
        String unit = asked.oneThreadPerCore() ? "core" : "CPU";
        long tasks = tasksOnFullestNode(asked);
        long each = demand.cpusFor(tasks, asked.gpusOnEachNode());
        String largest = eligible.largest(node -> cpus(attempt, node), Long::toString);
        if (each > eligible.most(node -> cpus(attempt, node))) {
            boolean byTasks = tasks > 1 && asked.cpusForEachTask() > 1 && each == tasks * asked.cpusForEachTask();
            return finding(place, eligible.noneHas(Text.count(each, unit)))
                    .withLabel(byTasks ? "for each of " + tasks + " tasks on a node" : "")
                    .note(largest);
        }
        Finding finding = finding(place, eligible.cannotGive(Text.count(demand.leastCpus(), unit)))
                .note(largest);
        return !attempt.site().isThisMachine()
                ? finding.note("there are %d on %s"
                        .formatted(
                                eligible.total(node -> cpus(attempt, node)),
                                Text.count(eligible.nodes().size(), "node")))
                : finding;
    }

    /** How many tasks some node must take, however the job is spread. */
    static long tasksOnFullestNode(Resources asked) {
        if (asked.tasks() == null) {
            return asked.tasksOn(1);
        }
        return asked.nodes() == null
                ? 1
                : Math.ceilDiv(asked.tasks(), asked.nodes().most());
    }

    static List<String> counts(Attempt attempt) {
        return attempt.given("cpus-per-task", "cpus-per-gpu", "mincpus", "ntasks-per-node", "ntasks", "ntasks-per-gpu");
    }

    /** The most of each count that cures the rule: alone, and failing that with the counts before it at 1. */
    static Stream<Remedy> fewer(SiteRule rule, Attempt attempt, List<String> options) {
        Stream<Remedy> alone = options.stream().flatMap(option -> fewer(rule, attempt, option, Remedy.NONE));
        Stream<Remedy> together = IntStream.range(1, options.size())
                .boxed()
                .flatMap(i -> fewer(
                        rule,
                        attempt,
                        options.get(i),
                        options.subList(0, i).stream()
                                .map(option -> Remedy.set(option, 1))
                                .reduce(Remedy.NONE, Remedy::and)));
        return Stream.concat(alone, together);
    }

    private static Stream<Remedy> fewer(SiteRule rule, Attempt attempt, String option, Remedy others) {
        long asked = attempt.count(option);
        // Fewer tasks than nodes would give up nodes as well.
        long least = option.equals("ntasks") && attempt.options().has("nodes") ? TooManyNodes.needed(attempt) : 1;
        return rule.largest(attempt, asked - least, step -> others.and(Remedy.set(option, least - 1 + step)));
    }

    private static long cpus(Attempt attempt, Node node) {
        return attempt.request().resources().oneThreadPerCore() ? node.cores().size() : node.cpuCount();
    }
}
