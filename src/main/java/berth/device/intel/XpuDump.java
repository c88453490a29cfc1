package berth.device.intel;

import static berth.device.Metric.CACHE_ERRORS_CORRECTED;
import static berth.device.Metric.CACHE_ERRORS_UNCORRECTED;
import static berth.device.Metric.COMPUTE_ENGINES;
import static berth.device.Metric.COPY_ENGINES;
import static berth.device.Metric.DECODER_ENGINES;
import static berth.device.Metric.DRIVER_ERRORS;
import static berth.device.Metric.ENCODER_ENGINES;
import static berth.device.Metric.ENERGY;
import static berth.device.Metric.ENHANCEMENT_ENGINES;
import static berth.device.Metric.EU_ACTIVE;
import static berth.device.Metric.EU_IDLE;
import static berth.device.Metric.EU_STALL;
import static berth.device.Metric.FREQUENCY;
import static berth.device.Metric.MEDIA_ENGINES;
import static berth.device.Metric.MEDIA_FREQUENCY;
import static berth.device.Metric.MEMORY_BANDWIDTH;
import static berth.device.Metric.MEMORY_ERRORS_CORRECTED;
import static berth.device.Metric.MEMORY_ERRORS_UNCORRECTED;
import static berth.device.Metric.MEMORY_READ;
import static berth.device.Metric.MEMORY_TEMPERATURE;
import static berth.device.Metric.MEMORY_USED;
import static berth.device.Metric.MEMORY_WRITE;
import static berth.device.Metric.PCIE_READ;
import static berth.device.Metric.PCIE_WRITE;
import static berth.device.Metric.POWER;
import static berth.device.Metric.PROGRAMMING_ERRORS;
import static berth.device.Metric.RENDER_ENGINES;
import static berth.device.Metric.RESETS;
import static berth.device.Metric.TEMPERATURE;
import static berth.device.Metric.THREE_D_ENGINES;
import static berth.device.Metric.THROTTLE;
import static berth.device.Metric.UTILISATION;

import berth.device.Metric;
import berth.device.PrintedValues;
import berth.device.Throttle;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The CSV of {@code xpu-smi dump}. Columns are known by their titles, since an engine's id gives one for each engine. */
final class XpuDump {
    /** What every release measures for any user, or else leaves blank. */
    static final List<Integer> BASIC_IDS = List.of(0, 1, 2, 3, 4, 18);

    private static final double KB = 1024;

    private record Column(int id, Pattern title, Metric metric, double scale) {
        Column(int id, String title, Metric metric, double scale) {
            this(id, Pattern.compile(title, Pattern.CASE_INSENSITIVE), metric, scale);
        }
    }

    /** Xe Link's traffic (21) is absent: the command refuses it for several cards, and its release 2 has dropped it. */
    private static final List<Column> COLUMNS = List.of(
            new Column(0, "GPU Utilization|Average % utilization|utilization.gpu", UTILISATION, 1),
            new Column(1, "GPU Power|power.draw", POWER, 1),
            new Column(2, "GPU Frequency|clocks.current.graphics", FREQUENCY, 1),
            new Column(3, "GPU Core Temperature|temperature.gpu", TEMPERATURE, 1),
            new Column(4, "GPU Memory Temperature|temperature.memory", MEMORY_TEMPERATURE, 1),
            new Column(6, "GPU Memory Read|memory.read", MEMORY_READ, KB),
            new Column(7, "GPU Memory Write|memory.write", MEMORY_WRITE, KB),
            new Column(8, "GPU Energy|energy.consumed", ENERGY, 1),
            new Column(9, "GPU EU Array Active|eu.active", EU_ACTIVE, 1),
            new Column(10, "GPU EU Array Stall|eu.stall", EU_STALL, 1),
            new Column(11, "GPU EU Array Idle|eu.idle", EU_IDLE, 1),
            new Column(12, "Reset Counter|ras.reset", RESETS, 1),
            new Column(13, "Programming Errors|ras.programming", PROGRAMMING_ERRORS, 1),
            new Column(14, "Driver Errors|ras.driver", DRIVER_ERRORS, 1),
            new Column(15, "Cache Errors Correctable|ras.cache.errors.correctable", CACHE_ERRORS_CORRECTED, 1),
            new Column(16, "Cache Errors Uncorrectable|ras.cache.errors.uncorrectable", CACHE_ERRORS_UNCORRECTED, 1),
            new Column(17, "GPU Memory Bandwidth|memory.bandwidth", MEMORY_BANDWIDTH, 1),
            new Column(18, "GPU Memory Used|memory.used", MEMORY_USED, KB * KB),
            new Column(19, "PCIe Read|pcie.rx", PCIE_READ, KB),
            new Column(20, "PCIe Write|pcie.tx", PCIE_WRITE, KB),
            new Column(24, "(Media )?Decoder Engine", DECODER_ENGINES, 1),
            new Column(25, "(Media )?Encoder Engine", ENCODER_ENGINES, 1),
            new Column(27, "Media Enhancement Engine", ENHANCEMENT_ENGINES, 1),
            new Column(28, "3D Engine", THREE_D_ENGINES, 1),
            new Column(
                    29, "GPU Memory Errors Correctable|ras.non_compute.errors.correctable", MEMORY_ERRORS_CORRECTED, 1),
            new Column(
                    30,
                    "GPU Memory Errors Uncorrectable|ras.non_compute.errors.uncorrectable",
                    MEMORY_ERRORS_UNCORRECTED,
                    1),
            new Column(31, "Compute engine group|utilization.compute", COMPUTE_ENGINES, 1),
            new Column(32, "Render engine group|utilization.render", RENDER_ENGINES, 1),
            new Column(33, "Media engine group|utilization.media", MEDIA_ENGINES, 1),
            new Column(34, "Copy engine group|utilization.copy", COPY_ENGINES, 1),
            new Column(36, "Media Engine Frequency|clocks.current.media", MEDIA_FREQUENCY, 1),
            new Column(35, "Throttle reason|clocks.throttle", THROTTLE, 1));

    private static final Map<Throttle, Pattern> THROTTLE_WORDS = Map.of(
            Throttle.POWER, Pattern.compile("Power(?! Supply)|Current"),
            Throttle.HEAT, Pattern.compile("Thermal"),
            Throttle.HARDWARE, Pattern.compile("Power Supply|Voltage"),
            Throttle.SETTING, Pattern.compile("Software Supplied|SW"));

    record Value(Metric metric, double amount) {}

    record Row(int device, int tile, List<Value> values) {
        void addTo(Tally tally) {
            values.forEach(value -> tally.add(tile, value.metric, value.amount));
        }
    }

    private XpuDump() {}

    static List<Integer> idsFor(Set<Metric> wanted) {
        return COLUMNS.stream()
                .filter(column -> BASIC_IDS.contains(column.id) || wanted.contains(column.metric))
                .map(Column::id)
                .toList();
    }

    /** Skips the warnings that the command prints among its rows. */
    static List<Row> parse(String csv) {
        List<List<String>> lines = PrintedValues.rows(csv).stream()
                .dropWhile(line -> !line.contains("DeviceId"))
                .toList();
        return lines.stream()
                .skip(1)
                .flatMap(line -> row(lines.getFirst(), line).stream())
                .toList();
    }

    private static Optional<Row> row(List<String> titles, List<String> cells) {
        if (cells.size() < titles.size()) {
            return Optional.empty();
        }
        var values = new ArrayList<Value>();
        for (int i = 0; i < titles.size(); i++) {
            for (Column column : COLUMNS) {
                if (column.title.matcher(titles.get(i)).lookingAt()) {
                    amount(column, cells.subList(i, cells.size()))
                            .ifPresent(amount -> values.add(new Value(column.metric, amount)));
                }
            }
        }
        int tile = whole(titles, cells, "TileId").orElse(Tally.WHOLE_CARD);
        return whole(titles, cells, "DeviceId").map(device -> new Row(device, tile, values));
    }

    private static Optional<Integer> whole(List<String> titles, List<String> cells, String title) {
        return titles.contains(title)
                ? PrintedValues.number(cells.get(titles.indexOf(title))).map(Double::intValue)
                : Optional.empty();
    }

    /** Of the first of the cells. Throttling is asked for last, since release 2 puts commas between its reasons. */
    private static Optional<Double> amount(Column column, List<String> cells) {
        if (column.metric != THROTTLE) {
            return PrintedValues.number(cells.getFirst())
                    .filter(number -> number >= 0)
                    .map(number -> number * column.scale);
        }
        return PrintedValues.text(String.join(" ", cells))
                .map(reasons -> Throttle.flags(THROTTLE_WORDS.entrySet().stream()
                        .filter(words -> words.getValue().matcher(reasons).find())
                        .map(Map.Entry::getKey)
                        .collect(Collectors.toSet())));
    }
}
