package berth.cli.device;

import static java.util.stream.Collectors.joining;

import berth.device.Metric;
import berth.device.Quantities;
import berth.device.Reading;
import berth.device.Symptom;
import berth.device.Symptom.Check;
import berth.device.Symptom.Grade;
import berth.engine.Survey;
import berth.engine.Survey.Entry;
import berth.model.Text;
import berth.view.device.DeviceWords;
import berth.view.text.Cell;
import berth.view.text.Column;
import berth.view.text.Screen;
import berth.view.text.Table;
import berth.view.text.Tint;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each device's checks as a grid, and under it the details of whatever is wrong. */
record HealthView(ChosenDevices chosen) implements View {
    static final int FAILED = 1;
    static final int NO_DEVICE = 3;

    record Document(Instant taken, boolean simulated, String grade, List<Item> devices, List<String> notes) {}

    record Item(String node, int index, String id, String grade, List<Result> checks) {}

    record Result(String check, String grade, @Nullable String detail) {}

    /** A check that could not be made fails nothing: most desktop cards have no ECC. */
    int exitCode(boolean strict) {
        if (chosen.devices().isEmpty()) {
            return NO_DEVICE;
        }
        return worstOfAll().compareTo(strict ? Grade.WARNING : Grade.FAILED) >= 0 ? FAILED : 0;
    }

    @Override
    public String text(Screen screen) {
        Table<Entry> grid =
                table(Stream.of(Check.values()).map(check -> Column.left(check.name(), entry -> cell(entry, check))));
        Table<Entry> brief = table(Stream.of(Column.left("HEALTH", entry -> cell(worst(entry.health().stream()), ""))));
        return (grid.fits(chosen.devices(), screen) ? grid : brief).render(chosen.devices(), screen)
                + DeviceWords.lines(
                        Stream.concat(chosen.devices().stream().flatMap(this::troubles), Stream.of(summary())));
    }

    @Override
    public Document json() {
        Survey survey = chosen.survey();
        List<Item> items = chosen.devices().stream()
                .map(entry -> new Item(
                        entry.node(),
                        entry.card().device().index(),
                        entry.card().id(),
                        Text.word(worst(entry.health().stream())),
                        Stream.of(Check.values())
                                .map(check -> result(entry, check))
                                .toList()))
                .toList();
        return new Document(survey.taken(), survey.simulated(), Text.word(worstOfAll()), items, survey.notes());
    }

    private Table<Entry> table(Stream<Column<Entry>> grades) {
        return new Table<>(Stream.concat(
                        Stream.of(
                                DeviceCells.labels(chosen),
                                DeviceCells.models(chosen).droppable(1)),
                        grades)
                .toList());
    }

    private static Result result(Entry entry, Check check) {
        String details = symptoms(entry, check).map(Symptom::detail).collect(joining("; "));
        return new Result(
                Text.word(check), Text.word(worst(symptoms(entry, check))), details.isEmpty() ? null : details);
    }

    private static Cell cell(Entry entry, Check check) {
        String figure =
                figure(entry.reading(), check).map(it -> " (" + it + ")").orElse("");
        return cell(worst(symptoms(entry, check)), figure);
    }

    private static Cell cell(Grade grade, String figure) {
        return switch (grade) {
            case UNKNOWN -> Cell.MISSING;
            case OK -> new Cell("ok" + figure, Tint.GREEN);
            case WARNING -> new Cell("warning" + figure, Tint.YELLOW);
            case FAILED -> new Cell("FAILED" + figure, Tint.RED);
        };
    }

    private static Optional<String> figure(Reading reading, Check check) {
        return switch (check) {
            case TEMPERATURE -> reading.value(Metric.TEMPERATURE).map(Quantities::celsius);
            case PCIE -> reading.value(Metric.PCIE_WIDTH).map(width -> "x" + Math.round(width));
            default -> Optional.empty();
        };
    }

    private Stream<String> troubles(Entry entry) {
        return entry.health().stream()
                .filter(symptom -> symptom.grade().compareTo(Grade.WARNING) >= 0)
                .map(symptom -> "%s: %s: %s"
                        .formatted(chosen.subject(List.of(entry)), Text.word(symptom.grade()), symptom.detail()));
    }

    /** "4 devices: 1 failed, 3 ok". */
    private String summary() {
        if (chosen.simulated()) {
            return "Simulated devices, which have no health to check";
        }
        return new TreeMap<>(ChosenDevices.grouped(chosen.devices(), entry -> worst(entry.health().stream())))
                .reversed().entrySet().stream()
                        .map(group -> group.getValue().size() + " " + describe(group.getKey()))
                        .collect(joining(", ", Text.count(chosen.devices().size(), "device") + ": ", ""));
    }

    private static String describe(Grade grade) {
        return grade == Grade.WARNING ? "with a warning" : Text.word(grade);
    }

    private Grade worstOfAll() {
        return worst(chosen.devices().stream().flatMap(entry -> entry.health().stream()));
    }

    private static Stream<Symptom> symptoms(Entry entry, Check check) {
        return entry.health().stream().filter(symptom -> symptom.check() == check);
    }

    private static Grade worst(Stream<Symptom> symptoms) {
        return symptoms.map(Symptom::grade).max(Comparator.naturalOrder()).orElse(Grade.UNKNOWN);
    }
}
