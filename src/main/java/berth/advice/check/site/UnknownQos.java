package berth.advice.check.site;

import berth.advice.check.Finding;
import berth.advice.check.Place;
import berth.model.Refusal;
import berth.schedule.Access;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

public final class UnknownQos implements SiteRule {
    @Override
    public String code() {
        return "unknown-qos";
    }

    @Override
    public String manual() {
        return """
                The target has no such QOS, or the job's account may not use it, so the job would be refused. Name one \
                that the account has, change the account, or leave `--qos` out. `berth run --adapt` drops another cluster's QOS.""";
    }

    @Override
    public boolean objectsTo(Attempt attempt) {
        return attempt.refuses(attempt.parts().accountAndQos(), Refusal.Kind.QOS);
    }

    @Override
    public List<String> suspects(Attempt attempt) {
        return attempt.given("qos");
    }

    @Override
    public Stream<Remedy> remedies(Attempt attempt) {
        return Stream.of(
                        UnknownAccount.own(attempt).stream().map(account -> Remedy.set("account", account)),
                        Remedy.nearestName("qos", named(attempt), allowed(attempt)),
                        Stream.of(Remedy.leaveOut(List.of("qos"))))
                .flatMap(Function.identity());
    }

    @Override
    public Finding describe(Attempt attempt, Place place) {
        String qos = Phrases.quoted(named(attempt));
        boolean exists = attempt.site().policy().qos().stream()
                .anyMatch(each -> each.name().equalsIgnoreCase(named(attempt)));
        Finding finding = finding(
                        place,
                        exists
                                ? "account " + account(attempt) + " may not use QOS " + qos
                                : "there is no QOS " + qos + " here")
                .note("the job may use " + Phrases.either(allowed(attempt)));
        return exists ? finding : finding.note(Refusal.ADAPT);
    }

    static List<String> allowed(Attempt attempt) {
        return Access.qosOf(account(attempt), attempt.site().policy());
    }

    private static @Nullable String account(Attempt attempt) {
        return Access.of(
                        attempt.parts().account().queueing(),
                        attempt.layout().user(),
                        attempt.site().policy())
                .account();
    }

    private static String named(Attempt attempt) {
        return attempt.options().value("qos").orElse("");
    }
}
