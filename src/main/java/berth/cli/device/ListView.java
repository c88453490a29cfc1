package berth.cli.device;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import berth.device.Card;
import berth.device.Metric;
import berth.engine.Survey.Entry;
import berth.engine.Survey.Holder;
import berth.engine.Survey.Occupant;
import berth.view.device.DeviceState;
import berth.view.device.DeviceWords;
import berth.view.device.DevicesJson;
import berth.view.text.Cell;
import berth.view.text.Column;
import berth.view.text.Screen;
import berth.view.text.Table;
import berth.view.text.Tint;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A line for each device, under the drivers and above the reasons for outages. */
record ListView(ChosenDevices chosen, ZoneId zone) implements View {
    private static final int MOST_SHARERS_NAMED = 2;

    @Override
    public String text(Screen screen) {
        var table = new Table<Entry>(List.of(
                DeviceCells.labels(chosen),
                DeviceCells.models(chosen).droppable(2),
                Column.<Entry>left("BUS ID", entry -> Cell.of(entry.card().busId()))
                        .droppable(7),
                reading("TEMP", Metric.TEMPERATURE).droppable(5),
                Column.<Entry>right("POWER", entry -> DeviceCells.power(entry.reading()))
                        .droppable(3),
                Column.right("MEMORY", DeviceCells::memory).droppable(1),
                reading("UTIL", Metric.UTILISATION),
                Column.right("ERR", ListView::errors).droppable(6),
                Column.left("STATE", entry -> DeviceState.of(entry).cell()),
                Column.left("JOB", ListView::jobs),
                Column.left("USER", ListView::users).clippedTo(8).droppable(4)));
        return DeviceWords.lines(drivers()) + table.render(chosen.devices(), screen) + DeviceWords.lines(outages());
    }

    @Override
    public Object json() {
        return DevicesJson.of(chosen.survey(), chosen.devices());
    }

    private Stream<String> drivers() {
        if (chosen.simulated()) {
            return Stream.of("Simulated devices, which have no readings");
        }
        Map<String, List<Entry>> drivers = ChosenDevices.grouped(chosen.devices(), entry -> driver(entry.card()));
        return drivers.entrySet().stream()
                .map(group -> group.getKey() + (drivers.size() > 1 ? ": " + chosen.subject(group.getValue()) : ""));
    }

    private static String driver(Card card) {
        return "%s driver %s, read through %s"
                .formatted(
                        DeviceWords.maker(card.device().maker()),
                        requireNonNullElse(card.driver(), "of unknown version"),
                        card.source());
    }

    private Stream<String> outages() {
        var affected = new LinkedHashMap<String, List<Entry>>();
        for (Entry entry : chosen.devices()) {
            entry.outages()
                    .forEach(
                            outage -> affected.computeIfAbsent(DeviceWords.outage(outage, zone), _ -> new ArrayList<>())
                                    .add(entry));
        }
        return affected.entrySet().stream().map(outage -> chosen.subject(outage.getValue()) + ": " + outage.getKey());
    }

    private static Column<Entry> reading(String title, Metric metric) {
        return Column.right(title, entry -> DeviceCells.value(entry.reading().values(), metric));
    }

    /** Those that were not corrected. */
    private static Cell errors(Entry entry) {
        return Stream.of(Metric.MEMORY_ERRORS_UNCORRECTED, Metric.CACHE_ERRORS_UNCORRECTED)
                .flatMap(metric -> entry.reading().value(metric).stream())
                .reduce(Double::sum)
                .map(count -> new Cell(Long.toString(Math.round(count)), count > 0 ? Tint.RED : Tint.PLAIN))
                .orElse(Cell.MISSING);
    }

    private static Cell jobs(Entry entry) {
        return everyone(entry, Holder::job, Occupant::job);
    }

    private static Cell users(Entry entry) {
        return everyone(entry, Holder::user, Occupant::user);
    }

    private static Cell everyone(
            Entry entry, Function<Holder, String> ofHolder, Function<Occupant, @Nullable String> ofIntruder) {
        return some(Stream.concat(
                entry.holders().stream().map(ofHolder),
                DeviceCells.intruders(entry).flatMap(process -> Stream.ofNullable(ofIntruder.apply(process)))));
    }

    /** "12,13+4". */
    private static Cell some(Stream<String> names) {
        List<String> all = names.distinct().toList();
        int others = all.size() - MOST_SHARERS_NAMED;
        return all.isEmpty()
                ? Cell.MISSING
                : Cell.of(all.stream()
                        .limit(MOST_SHARERS_NAMED)
                        .collect(joining(",", "", others > 0 ? "+" + others : "")));
    }
}
