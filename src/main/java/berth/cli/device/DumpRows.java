package berth.cli.device;

import static java.util.stream.Collectors.joining;

import berth.device.Metric;
import berth.device.Reading;
import berth.engine.DeviceOrder;
import berth.engine.Survey;
import berth.engine.Survey.Entry;
import berth.engine.Survey.Holder;
import berth.view.device.Gauge;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns surveys into the rows of a dump. Devices are followed by identity, since their indices may change. */
final class DumpRows {
    private static final DateTimeFormatter TIMESTAMP =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSXXX", Locale.ROOT);

    /** {@code tile} is null for a whole device. */
    record Row(
            Instant taken,
            String node,
            int index,
            String id,
            @Nullable Integer tile,
            List<String> jobs,
            Map<String, @Nullable Object> readings) {}

    private final List<Gauge> gauges;
    private final List<Integer> tiles;
    private final boolean simulated;
    private final boolean takesNewcomers;
    private final Map<DeviceOrder.Target, Entry> followed = new LinkedHashMap<>();
    private final Set<String> reportedKeys = new HashSet<>();

    /** With no {@code tiles} it samples whole devices. */
    DumpRows(ChosenDevices first, boolean takesNewcomers, List<Gauge> gauges, List<Integer> tiles) {
        this.gauges = gauges;
        this.tiles = tiles;
        this.simulated = first.simulated();
        this.takesNewcomers = takesNewcomers;
        first.devices().forEach(entry -> followed.put(ChosenDevices.identity(entry), entry));
    }

    /** A device that has gone keeps its rows, with no readings. */
    List<Row> sample(Survey survey) {
        followed.replaceAll((_, last) -> gone(last));
        for (Entry entry : survey.devices()) {
            if (takesNewcomers || followed.containsKey(ChosenDevices.identity(entry))) {
                followed.put(ChosenDevices.identity(entry), entry);
            }
        }
        return followed.values().stream()
                .flatMap(entry -> rows(survey.taken(), entry))
                .toList();
    }

    /** The names of the metrics that no row has had so far. */
    List<String> unreported() {
        return gauges.stream()
                .filter(gauge -> !reportedKeys.contains(gauge.key()))
                .map(Gauge::name)
                .toList();
    }

    String csvTitles() {
        return gauges.stream()
                .map(Gauge::key)
                .collect(joining(",", "timestamp,node,device,tile,simulated,jobs,", "\n"));
    }

    /** No cell holds users' text or a comma, so none is quoted. */
    String csv(Row row, ZoneId zone) {
        var cells = new StringJoiner(",", "", "\n")
                .add(TIMESTAMP.format(row.taken().atZone(zone)))
                .add(row.node())
                .add(Integer.toString(row.index()))
                .add(Objects.toString(row.tile(), ""))
                .add(Boolean.toString(simulated))
                .add(String.join(" ", row.jobs()));
        row.readings().values().forEach(value -> cells.add(Objects.toString(value, "")));
        return cells.toString();
    }

    private Stream<Row> rows(Instant taken, Entry entry) {
        if (tiles.isEmpty()) {
            return Stream.of(row(taken, entry, null, entry.reading().values()));
        }
        return tiles.stream()
                .filter(tile -> tile < entry.card().device().tiles())
                .map(tile -> row(taken, entry, tile, Gauge.ofTile(entry, tile)));
    }

    private Row row(Instant taken, Entry entry, @Nullable Integer tile, Map<Metric, Double> values) {
        Map<String, @Nullable Object> readings = Gauge.read(gauges, values);
        readings.keySet().stream().filter(key -> readings.get(key) != null).forEach(reportedKeys::add);
        List<String> jobs = entry.holders().stream().map(Holder::job).toList();
        return new Row(
                taken, entry.node(), entry.card().device().index(), entry.card().id(), tile, jobs, readings);
    }

    private static Entry gone(Entry last) {
        Reading nothing = Reading.of(last.card().id(), Map.of());
        return new Entry(last.node(), last.card(), nothing, List.of(), List.of(), List.of(), List.of());
    }
}
