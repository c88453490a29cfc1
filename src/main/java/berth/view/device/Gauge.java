package berth.view.device;

import berth.device.Metric;
import berth.device.Quantities;
import berth.engine.Survey.Entry;
import berth.model.Problem;
import berth.model.Spelling;
import berth.model.Text;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A metric as CSV and JSON have it: one of a reading's own, or one that follows from them.
 *
 * @param formula takes the values of {@code sources}, in their order
 */
public record Gauge(String name, Metric.Unit unit, List<Metric> sources, Function<List<Double>, Double> formula) {
    private static final Gauge MEMORY_UTILISATION = new Gauge(
            "memory_utilisation",
            Metric.Unit.PERCENT,
            List.of(Metric.MEMORY_USED, Metric.MEMORY_TOTAL),
            values -> 100 * values.get(0) / values.get(1));

    public static final List<Gauge> ALL = Stream.of(Metric.values())
            .flatMap(metric -> {
                var own = new Gauge(Text.word(metric), metric.unit(), List.of(metric), List::getFirst);
                return metric == Metric.MEMORY_TOTAL ? Stream.of(own, MEMORY_UTILISATION) : Stream.of(own);
            })
            .toList();

    /** By the numbers of xpumcli's dump. Where it has a list of engines and also their group, both are the group. */
    private static final List<String> XPUMCLI = List.of("""
            utilisation power frequency temperature memory_temperature
            memory_utilisation memory_read memory_write energy eu_active
            eu_stall eu_idle resets programming_errors driver_errors
            cache_errors_corrected cache_errors_uncorrected memory_bandwidth memory_used pcie_read
            pcie_write link_throughput compute_engines render_engines decoder_engines
            encoder_engines copy_engines enhancement_engines three_d_engines memory_errors_corrected
            memory_errors_uncorrected compute_engines render_engines media_engines copy_engines
            throttle media_frequency""".split("\\s+"));

    /** Each once, in the order given. A word is a name, a column's title, one of xpumcli's numbers, or "all". */
    public static List<Gauge> named(List<String> words) {
        return words.stream()
                .flatMap(word -> word.equals("all") ? ALL.stream() : Stream.of(named(word)))
                .distinct()
                .toList();
    }

    private static Gauge named(String word) {
        String name = word.matches("\\d{1,2}") && Integer.parseInt(word) < XPUMCLI.size()
                ? XPUMCLI.get(Integer.parseInt(word))
                : word.toLowerCase(Locale.ROOT).replace('-', '_').replace("utilization", "utilisation");
        return ALL.stream()
                .filter(gauge -> gauge.name.equals(name) || gauge.key().equals(name))
                .findFirst()
                .orElseThrow(() -> new Problem("no metric is named '" + Text.printable(word) + "'\n"
                        + Spelling.nearest(name, ALL.stream().map(Gauge::name).toList())
                                .map(nearest -> "did you mean " + nearest + "?")
                                .orElse("see: berth device dump --list-metrics")));
    }

    /** The values by their keys, with null for those that are missing. */
    public static Map<String, @Nullable Object> read(List<Gauge> gauges, Map<Metric, Double> values) {
        var read = new LinkedHashMap<String, @Nullable Object>();
        gauges.forEach(gauge -> read.put(gauge.key(), gauge.read(values).orElse(null)));
        return read;
    }

    /** A card of one tile is its own tile 0. */
    public static Map<Metric, Double> ofTile(Entry entry, int tile) {
        if (entry.card().device().tiles() == 1) {
            return entry.reading().values();
        }
        List<Map<Metric, Double>> tiles = entry.reading().tiles();
        return tile < tiles.size() ? tiles.get(tile) : Map.of();
    }

    /** The title of its column and its key in JSON: its name, and its unit if it has one. */
    public String key() {
        return unit == Metric.Unit.COUNT || unit == Metric.Unit.FLAGS ? name : name + "_" + Text.word(unit);
    }

    public List<Integer> xpumcliNumbers() {
        return IntStream.range(0, XPUMCLI.size())
                .filter(number -> XPUMCLI.get(number).equals(name))
                .boxed()
                .toList();
    }

    /** A number that prints with no exponent, or the words for a set of flags. */
    private Optional<Object> read(Map<Metric, Double> values) {
        if (!values.keySet().containsAll(sources)) {
            return Optional.empty();
        }
        double value = formula.apply(sources.stream().map(values::get).toList());
        if (!Double.isFinite(value)) {
            return Optional.empty();
        }
        if (unit == Metric.Unit.FLAGS) {
            return Optional.of(Quantities.of(sources.getFirst(), value));
        }
        BigDecimal rounded =
                BigDecimal.valueOf(value).setScale(2, RoundingMode.HALF_EVEN).stripTrailingZeros();
        return Optional.of(rounded.scale() > 0 ? rounded : rounded.toBigInteger());
    }
}
