package berth.advice.check.site;

import berth.advice.check.Finding;
import berth.advice.check.Place;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The limits of a QOS, a user or an account are the last that a job meets, so this takes whatever refusal is left. */
final class OverQuota implements SiteRule {
    @Override
    public String code() {
        return "over-quota";
    }

    @Override
    public String manual() {
        return """
                The partition could hold the job, but by itself it has more GPUs, CPUs, nodes or memory than its QOS, its \
                account or your own limit allows, so it would be refused. A job that takes whole nodes counts all that they have. Ask for less, \
                or use another QOS or partition; `sacctmgr show qos` and `sacctmgr show assoc` list the limits.""";
    }

    @Override
    public boolean objectsTo(Attempt attempt) {
        return !attempt.isAdmitted();
    }

    @Override
    public List<String> suspects(Attempt attempt) {
        List<String> blamed = remedies(attempt)
                .filter(remedy -> isCuredBy(attempt, remedy))
                .limit(1)
                .flatMap(remedy -> remedy.values().keySet().stream())
                .filter(attempt.options()::has)
                .toList();
        return blamed.isEmpty() ? attempt.given("qos", "account", "partition") : blamed;
    }

    @Override
    public Stream<Remedy> remedies(Attempt attempt) {
        return Stream.<Supplier<Stream<Remedy>>>of(
                        () -> Stream.of(Remedy.leaveOut(attempt.given("exclusive"))),
                        () -> TooManyGpus.fewer(attempt),
                        () -> largest(
                                attempt,
                                TooManyNodes.needed(attempt) - 1,
                                nodes -> TooManyNodes.scaled(attempt, nodes)),
                        () -> TooMuchMemory.less(this, attempt),
                        () -> TooManyCpus.fewer(this, attempt, TooManyCpus.counts(attempt)),
                        () -> UnknownQos.allowed(attempt).stream().map(qos -> Remedy.set("qos", qos)),
                        () -> UnknownAccount.own(attempt).stream().map(account -> Remedy.set("account", account)),
                        () -> PartitionFit.ranked(attempt).stream().map(PartitionFit::move))
                .flatMap(Supplier::get);
    }

    @Override
    public Finding describe(Attempt attempt, Place place) {
        List<String> lines =
                attempt.refusal().orElseThrow().getMessage().lines().toList();
        Finding finding = finding(place, lines.getFirst()).withNotes(lines.subList(1, lines.size()));
        return attempt.demand().resources().exclusive()
                ? finding.note("it takes whole nodes, and all that they have counts")
                : finding;
    }
}
