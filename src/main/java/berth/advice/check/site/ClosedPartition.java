package berth.advice.check.site;

import berth.advice.check.Finding;
import berth.advice.check.Place;
import berth.model.Partition;
import berth.model.Refusal;
import berth.schedule.Access;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

final class ClosedPartition implements SiteRule {
    @Override
    public String code() {
        return "closed-partition";
    }

    @Override
    public String manual() {
        return """
                The partition takes only some accounts or QOS, and not the job's, so the job would be refused. Name one that \
                it takes, or another partition.""";
    }

    @Override
    public boolean objectsTo(Attempt attempt) {
        return attempt.refuses(
                attempt.parts().inPartition(), Refusal.Kind.PARTITION_ACCOUNT, Refusal.Kind.PARTITION_QOS);
    }

    @Override
    public List<String> suspects(Attempt attempt) {
        return attempt.given("partition", "qos", "account");
    }

    @Override
    public Stream<Remedy> remedies(Attempt attempt) {
        return Stream.concat(
                accessRemedies(attempt, attempt.partition()),
                PartitionFit.ranked(attempt).stream().map(PartitionFit::move));
    }

    @Override
    public Finding describe(Attempt attempt, Place place) {
        Partition partition = attempt.partition();
        Access access = attempt.access();
        String name = "partition " + Phrases.quoted(partition.name());
        return attempt.refuses(attempt.parts().inPartition(), Refusal.Kind.PARTITION_QOS)
                ? finding(place, name + " does not take QOS " + access.qos().name())
                        .note("it takes " + Phrases.either(partition.qos()))
                : finding(
                                place,
                                name + " does not take "
                                        + (access.account() == null
                                                ? "a job with no account"
                                                : "account " + access.account()))
                        .note("it takes " + Phrases.either(partition.accounts()));
    }

    /** The accounts and QOS that might open it, the smallest change first. */
    static Stream<Remedy> accessRemedies(Attempt attempt, Partition partition) {
        List<Remedy> qos =
                partition.qos().stream().map(name -> Remedy.set("qos", name)).toList();
        List<Remedy> accounts = (partition.accounts().isEmpty() ? UnknownAccount.own(attempt) : partition.accounts())
                .stream().map(name -> Remedy.set("account", name)).toList();
        return Stream.of(
                        qos.stream(),
                        accounts.stream(),
                        accounts.stream().flatMap(account -> qos.stream().map(account::and)))
                .flatMap(Function.identity());
    }

    static boolean letsIn(Attempt attempt) {
        return !attempt.refuses(
                attempt.parts().inPartition(),
                Refusal.Kind.ACCOUNT,
                Refusal.Kind.QOS,
                Refusal.Kind.RESERVATION_ACCESS,
                Refusal.Kind.PARTITION_ACCOUNT,
                Refusal.Kind.PARTITION_QOS);
    }
}
