package berth.advice.check.site;

import berth.advice.check.Finding;
import berth.advice.check.Place;
import berth.model.Partition;
import berth.model.Refusal;
import berth.model.Spelling;
import java.util.List;
import java.util.stream.Stream;

public final class UnknownPartition implements SiteRule {
    @Override
    public String code() {
        return "unknown-partition";
    }

    @Override
    public String manual() {
        return """
                The target has no such partition, so the job would be refused, even if it names others too. The correction \
                is the nearest name, or else the partition that suits the job best, and the other findings are about that one. \
                `berth run --adapt` makes the same choice for another cluster's script.""";
    }

    @Override
    public boolean objectsTo(Attempt attempt) {
        return attempt.refuses(attempt.parts().inPartition(), Refusal.Kind.PARTITION);
    }

    @Override
    public List<String> suspects(Attempt attempt) {
        return attempt.given("partition");
    }

    @Override
    public Stream<Remedy> remedies(Attempt attempt) {
        List<String> known = known(attempt);
        List<String> meant = attempt.request().partitions().stream()
                .flatMap(name -> known.contains(name) ? Stream.of(name) : Spelling.nearest(name, known).stream())
                .distinct()
                .toList();
        if (meant.isEmpty()) {
            return PartitionFit.ranked(attempt).stream().map(PartitionFit::move);
        }
        boolean onlyByCase = unknown(attempt).stream()
                .allMatch(name -> known.stream().filter(name::equalsIgnoreCase).count() == 1);
        return Stream.of(Remedy.set("partition", String.join(",", meant)).certainIf(onlyByCase));
    }

    @Override
    public Finding describe(Attempt attempt, Place place) {
        return finding(
                        place,
                        "there is no partition "
                                + Phrases.either(unknown(attempt).stream()
                                        .map(Phrases::quoted)
                                        .toList()) + " here")
                .note("the target has " + Phrases.all(known(attempt)))
                .note(Refusal.ADAPT);
    }

    private static List<String> unknown(Attempt attempt) {
        return attempt.request().partitions().stream()
                .filter(name -> attempt.site().partition(name).isEmpty())
                .distinct()
                .toList();
    }

    private static List<String> known(Attempt attempt) {
        return attempt.choices().stream().map(Partition::name).toList();
    }
}
