package berth.device.gaudi;

import berth.device.KernelFiles;
import berth.device.Metric;
import berth.device.PrintedValues;
import berth.device.Reading;
import berth.device.Tool;
import berth.model.Text;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Asks hl-smi, whose rows come in any order. */
record HlSmi(Tool tool) implements Source {
    private static final double MIB = 1 << 20;
    private static final List<String> FIELDS = List.of(
            "index",
            "module_id",
            "uuid",
            "bus_id",
            "name",
            "driver_version",
            "memory.total",
            "memory.used",
            "utilization.aip",
            "power.draw",
            "power.max",
            "temperature.aip");
    private static final Map<String, Metric> METRICS = Map.of(
            "memory.total", Metric.MEMORY_TOTAL,
            "memory.used", Metric.MEMORY_USED,
            "utilization.aip", Metric.UTILISATION,
            "power.draw", Metric.POWER,
            "power.max", Metric.POWER_CAP,
            "temperature.aip", Metric.TEMPERATURE);

    /** One card's cells, by field. */
    record Row(Map<String, String> cells) {
        Optional<String> text(String field) {
            return PrintedValues.text(cells.getOrDefault(field, ""));
        }

        Optional<Double> number(String field) {
            return text(field).flatMap(PrintedValues::number).filter(number -> number >= 0);
        }

        Map<Metric, Double> values() {
            var values = new EnumMap<Metric, Double>(Metric.class);
            METRICS.forEach((field, metric) -> number(field)
                    .ifPresent(
                            number -> values.put(metric, metric.unit() == Metric.Unit.BYTES ? number * MIB : number)));
            return values;
        }
    }

    /** Of CSV whose first field is the index, with or without a header and units. Other lines are skipped. */
    static List<Row> parse(List<String> fields, String csv) {
        return PrintedValues.rows(csv).stream()
                .filter(cells ->
                        cells.size() == fields.size() && cells.getFirst().matches("\\d+"))
                .map(cells -> new Row(
                        IntStream.range(0, fields.size()).boxed().collect(Collectors.toMap(fields::get, cells::get))))
                .toList();
    }

    @Override
    public String name() {
        return tool.name();
    }

    @Override
    public Listing list() {
        var boards = new ArrayList<Board>();
        var notes = new ArrayList<String>();
        try {
            for (Row row : query()) {
                row.text("uuid")
                        .ifPresentOrElse(
                                uuid -> boards.add(board(uuid, row)),
                                () -> notes.add("Gaudi card " + row.cells.get("index")
                                        + " is left out: hl-smi cannot read its UUID"));
            }
        } catch (Tool.Failure failure) {
            return Listing.none(failure.getMessage());
        }
        return new Listing(boards, notes);
    }

    private static Board board(String uuid, Row row) {
        return new Board(
                uuid,
                row.text("name").orElse("Gaudi"),
                row.text("bus_id").flatMap(KernelFiles::busId).orElse(null),
                row.number("module_id").map(Double::intValue).orElse(null),
                row.number("memory.total")
                        .map(mebibytes -> (long) (mebibytes * MIB))
                        .orElse(null),
                row.text("driver_version").orElse(null),
                false,
                Map.of());
    }

    @Override
    public List<Reading> read(List<String> uuids, Set<Metric> wanted) {
        try {
            var values = new HashMap<String, Map<Metric, Double>>();
            query().forEach(row -> row.text("uuid").ifPresent(uuid -> values.put(uuid, row.values())));
            return uuids.stream()
                    .map(uuid -> Optional.ofNullable(values.get(uuid))
                            .map(found -> Reading.of(uuid, found))
                            .orElseGet(() -> Reading.faulty(uuid, "it is lost: hl-smi no longer lists it")))
                    .toList();
        } catch (Tool.Failure failure) {
            return uuids.stream()
                    .map(uuid -> Reading.faulty(uuid, failure.getMessage()))
                    .toList();
        }
    }

    private List<Row> query() throws Tool.Failure {
        Tool.Output output = tool.run("-Q", String.join(",", FIELDS), "-f", "csv,noheader");
        List<Row> rows = parse(FIELDS, output.out());
        if (rows.isEmpty()) {
            throw new Tool.Failure("hl-smi lists no card, and says \"" + Text.printable(output.complaint()) + "\"");
        }
        return rows;
    }
}
