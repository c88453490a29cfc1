package berth.device.nvidia;

import static java.util.stream.Collectors.joining;

import berth.device.Metric;
import berth.device.MetricValues;
import berth.device.PrintedValues;
import berth.device.Reading;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One row of nvidia-smi's CSV, by the names of its fields. */
record SmiQuery(Map<String, String> cells) {
    private static final double MIB = 1 << 20;

    private record Field(String name, Metric metric, double scale) {
        Field(String name, Metric metric) {
            this(name, metric, 1);
        }
    }

    /** One field that a driver does not know fails the whole query, so these are all old ones. */
    private static final List<Field> FIELDS = List.of(
            new Field("utilization.gpu", Metric.UTILISATION),
            new Field("utilization.memory", Metric.MEMORY_BANDWIDTH),
            new Field("memory.total", Metric.MEMORY_TOTAL, MIB),
            new Field("memory.used", Metric.MEMORY_USED, MIB),
            new Field("power.draw", Metric.POWER),
            new Field("enforced.power.limit", Metric.POWER_CAP),
            new Field("temperature.gpu", Metric.TEMPERATURE),
            new Field("temperature.memory", Metric.MEMORY_TEMPERATURE),
            new Field("clocks.current.sm", Metric.FREQUENCY),
            new Field("clocks.current.video", Metric.MEDIA_FREQUENCY),
            new Field("pcie.link.width.current", Metric.PCIE_WIDTH),
            new Field("pcie.link.width.max", Metric.PCIE_FULL_WIDTH),
            new Field("ecc.errors.corrected.volatile.total", Metric.MEMORY_ERRORS_CORRECTED),
            new Field("ecc.errors.uncorrected.volatile.total", Metric.MEMORY_ERRORS_UNCORRECTED));

    private static final String THROTTLE = "clocks_throttle_reasons.active";
    static final String CSV = "--format=csv";
    static final String READINGS =
            FIELDS.stream().map(Field::name).collect(joining(",", "--query-gpu=uuid,", "," + THROTTLE));
    static final String CAPABILITIES = "--query-gpu=uuid,compute_cap";
    static final String CLIENTS = "--query-compute-apps=gpu_uuid,pid,used_gpu_memory";

    /** Complaints may stand among the rows. A title may have a unit, or the newer name of its field. */
    static List<SmiQuery> parse(String csv) {
        List<List<String>> rows = PrintedValues.rows(csv).stream()
                .dropWhile(row -> row.size() < 2 || !row.getFirst().matches("[a-z_.]+( \\[.*])?"))
                .toList();
        if (rows.isEmpty()) {
            return List.of();
        }
        List<String> names = rows.getFirst().stream()
                .map(title -> title.replaceFirst(" \\[.*", "").replace("clocks_event_", "clocks_throttle_"))
                .toList();
        return rows.stream()
                .skip(1)
                .filter(row -> row.size() == names.size())
                .map(row -> new SmiQuery(IntStream.range(0, row.size())
                        .boxed()
                        .collect(Collectors.toMap(names::get, row::get, (first, _) -> first))))
                .toList();
    }

    boolean isOf(String uuid) {
        return uuid.equals(cells.getOrDefault("uuid", cells.get("gpu_uuid")));
    }

    Optional<Integer> capability() {
        return number("compute_cap").map(version -> (int) Math.round(version * 10));
    }

    Map<Metric, Double> values() {
        var values = new MetricValues();
        FIELDS.forEach(field -> values.put(field.metric, number(field.name).map(value -> value * field.scale)));
        values.put(
                Metric.THROTTLE,
                Optional.ofNullable(cells.get(THROTTLE))
                        .filter(bits -> bits.matches("0x\\p{XDigit}{1,16}"))
                        .map(bits -> Conditions.throttle(Long.parseUnsignedLong(bits.substring(2), 16))));
        return values.map();
    }

    /** A GPU in trouble has the trouble in place of its readings. */
    Optional<String> fault() {
        if (cells.containsValue("[GPU requires reset]")) {
            return Optional.of(Conditions.NEEDS_RESET);
        }
        boolean lost =
                cells.containsValue("[GPU is lost]") || (cells.containsValue("[Unknown Error]") && values().isEmpty());
        return lost ? Optional.of(Conditions.silent("nvidia-smi cannot read it")) : Optional.empty();
    }

    Optional<Reading.Client> client() {
        Long bytes = number("used_gpu_memory").map(size -> (long) (size * MIB)).orElse(null);
        return number("pid").map(pid -> new Reading.Client(pid.longValue(), bytes, List.of("compute")));
    }

    private Optional<Double> number(String name) {
        return PrintedValues.number(cells.getOrDefault(name, ""));
    }
}
