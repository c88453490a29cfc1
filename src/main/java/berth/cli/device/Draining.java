package berth.cli.device;

import static java.util.Objects.requireNonNullElse;

import berth.engine.DeviceOrder;
import berth.engine.DeviceOrder.Target;
import berth.engine.Engine;
import berth.engine.Survey;
import berth.engine.Survey.Entry;
import berth.engine.Survey.Holder;
import berth.model.Outage;
import berth.model.Problem;
import berth.view.device.DeviceWords;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Drains and resumes devices, and says what came of it. Inside a job too, names are those of the whole target. */
record Draining(Engine engine, ZoneId zone) {

    private static final String NO_REASON = "no reason given";

    /** A drained device that has left its node is only in the survey's notes. */
    private static final Pattern ABSENCE = Pattern.compile("^(?<id>\\S+) is not in (?<node>\\S+) now");

    /** With no reason, a device that is drained already keeps the one that it has. */
    String drain(List<String> names, @Nullable String reason) {
        if (reason != null && reason.isBlank()) {
            throw new Problem("--reason is empty; give one, or leave the option out");
        }
        ChosenDevices chosen = look().only(names);
        Predicate<Entry> changes = entry -> reason != null || drainOf(entry).isEmpty();
        order(
                chosen.devices().stream().filter(changes).map(ChosenDevices::identity),
                requireNonNullElse(reason, NO_REASON));
        return news(chosen, entry -> drained(entry, reason) + stillHeld(entry));
    }

    String resume(List<String> names) {
        ChosenDevices all = look();
        List<MatchResult> absences = all.survey().notes().stream()
                .flatMap(note -> ABSENCE.matcher(note).results())
                .toList();
        List<String> absent = absences.stream()
                .filter(absence -> names.stream().anyMatch(name -> covers(name, absence)))
                .map(absence -> absence.group("id"))
                .toList();
        ChosenDevices chosen = all.only(names.stream()
                .filter(name -> !absent.contains(name))
                .filter(name ->
                        !all.devices().isEmpty() || absences.stream().noneMatch(absence -> covers(name, absence)))
                .toList());
        Stream<Target> drained = chosen.devices().stream()
                .filter(entry -> drainOf(entry).isPresent())
                .map(ChosenDevices::identity);
        order(Stream.concat(drained, absent.stream().map(id -> new Target(null, id))), null);
        return news(chosen, this::resumed)
                + DeviceWords.lines(absent.stream().map(name -> name + ": resumed, should it return"));
    }

    private static boolean covers(String name, MatchResult absence) {
        return List.of("all", absence.group("id"), absence.group("node")).contains(name);
    }

    private static String drained(Entry before, @Nullable String reason) {
        return drainOf(before)
                .map(earlier -> reason == null || reason.equals(earlier.reason())
                        ? "already drained (" + earlier.reason() + ")"
                        : "already drained; the reason is now: " + reason)
                .orElse("drained" + (reason == null ? "" : " (" + reason + ")") + "; for no new job until resumed");
    }

    private static String stillHeld(Entry entry) {
        List<String> jobs = entry.holders().stream().map(Holder::job).toList();
        return switch (jobs.size()) {
            case 0 -> "";
            case 1 -> "; still held by job " + jobs.getFirst() + " until it ends";
            default -> "; still held by jobs " + String.join(", ", jobs) + " until they end";
        };
    }

    private String resumed(Entry before) {
        String news = drainOf(before).isPresent() ? "resumed" : "not drained";
        return before.outages().stream()
                .filter(outage -> outage.cause() == Outage.Cause.FAULTY || outage.cause() == Outage.Cause.OCCUPIED)
                .findFirst()
                .map(other -> news + ", but " + DeviceWords.outage(other, zone))
                .orElse(news);
    }

    /** A line for each set of devices of which the same is to be said. */
    private static String news(ChosenDevices chosen, Function<Entry, String> news) {
        return DeviceWords.lines(ChosenDevices.grouped(chosen.devices(), news).entrySet().stream()
                .map(group -> chosen.subject(group.getValue()) + ": " + group.getKey()));
    }

    private void order(Stream<Target> devices, @Nullable String reason) {
        List<Target> targets = devices.toList();
        if (!targets.isEmpty()) {
            engine.drainOrResume(new DeviceOrder(targets, reason));
        }
    }

    private ChosenDevices look() {
        return ChosenDevices.of(engine.survey(new Survey.Scope(null, Set.of(), true)));
    }

    private static Optional<Outage> drainOf(Entry entry) {
        return entry.outages().stream()
                .filter(outage -> outage.cause() == Outage.Cause.DRAINED)
                .findFirst();
    }
}
