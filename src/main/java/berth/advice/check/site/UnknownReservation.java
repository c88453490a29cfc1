package berth.advice.check.site;

import static java.util.stream.Collectors.joining;

import berth.advice.check.Finding;
import berth.advice.check.Place;
import berth.model.Placement;
import berth.model.Refusal;
import berth.model.Reservation;
import java.util.List;
import java.util.stream.Stream;

public final class UnknownReservation implements SiteRule {
    @Override
    public String code() {
        return "unknown-reservation";
    }

    @Override
    public String manual() {
        return """
                The target has no such reservation, or keeps it for other users or accounts, so the job would be refused. \
                A course's reservation is gone once the course is over. `scontrol show reservations` lists them, and \
                `berth run --adapt` drops the option.""";
    }

    @Override
    public boolean objectsTo(Attempt attempt) {
        Placement reserved =
                Placement.ANYWHERE.withReservation(attempt.request().placement().reservation());
        return reserved.reservation() != null
                && attempt.refuses(
                        attempt.parts().placedBy(reserved), Refusal.Kind.RESERVATION, Refusal.Kind.RESERVATION_ACCESS);
    }

    @Override
    public List<String> suspects(Attempt attempt) {
        return attempt.given("reservation");
    }

    @Override
    public Stream<Remedy> remedies(Attempt attempt) {
        Stream<Remedy> keepingOne = attempt.reservation().isPresent()
                ? UnknownAccount.own(attempt).stream().map(account -> Remedy.set("account", account))
                : Remedy.nearestName("reservation", named(attempt), known(attempt));
        return Stream.concat(keepingOne, Stream.of(Remedy.leaveOut(List.of("reservation"))));
    }

    @Override
    public Finding describe(Attempt attempt, Place place) {
        String name = Phrases.quoted(named(attempt));
        List<String> known = known(attempt);
        return attempt.reservation()
                .map(kept ->
                        finding(place, "reservation " + name + " is for others").note("it is for " + holders(kept)))
                .orElseGet(() -> finding(place, "there is no reservation " + name + " here")
                        .note(known.isEmpty() ? "nothing is reserved" : "the target has " + Phrases.all(known))
                        .note(Refusal.ADAPT));
    }

    private static String holders(Reservation kept) {
        return Stream.of(
                        kept.users().isEmpty() ? "" : "user " + Phrases.either(kept.users()),
                        kept.accounts().isEmpty() ? "" : "account " + Phrases.either(kept.accounts()))
                .filter(part -> !part.isEmpty())
                .collect(joining(" in "));
    }

    private static List<String> known(Attempt attempt) {
        return attempt.layout().upkeep().reservations().stream()
                .map(Reservation::name)
                .toList();
    }

    private static String named(Attempt attempt) {
        return attempt.options().value("reservation").orElse("");
    }
}
