package berth.advice.check.site;

import berth.advice.check.Finding;
import berth.advice.check.Place;
import berth.model.Account;
import berth.model.Refusal;
import berth.schedule.Access;
import java.util.List;
import java.util.stream.Stream;

public final class UnknownAccount implements SiteRule {
    @Override
    public String code() {
        return "unknown-account";
    }

    @Override
    public String manual() {
        return """
                The target has no such account, or you are not in it, so the job would be refused. Name one of your own, \
                or leave `--account` out for your default. `berth run --adapt` drops another cluster's account.""";
    }

    @Override
    public boolean objectsTo(Attempt attempt) {
        return attempt.refuses(attempt.parts().account(), Refusal.Kind.ACCOUNT);
    }

    @Override
    public List<String> suspects(Attempt attempt) {
        return attempt.given("account");
    }

    @Override
    public Stream<Remedy> remedies(Attempt attempt) {
        return Stream.concat(
                Remedy.nearestName("account", named(attempt), own(attempt)),
                Stream.of(Remedy.leaveOut(List.of("account"))));
    }

    @Override
    public Finding describe(Attempt attempt, Place place) {
        List<String> own = own(attempt);
        return own.isEmpty()
                ? finding(place, "user " + attempt.layout().user().name() + " is in no account")
                        .withHelp("add the user to one in the site file")
                : finding(place, "you have no account " + Phrases.quoted(named(attempt)) + " here")
                        .note("you may use " + Phrases.either(own))
                        .note(Refusal.ADAPT);
    }

    static List<String> own(Attempt attempt) {
        return Access.accountsOf(attempt.layout().user(), attempt.site().policy()).stream()
                .map(Account::name)
                .toList();
    }

    private static String named(Attempt attempt) {
        return attempt.options().value("account").orElse("");
    }
}
