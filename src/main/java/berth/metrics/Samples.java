package berth.metrics;

import berth.model.Text;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.InfoSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricMetadata;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** The series of one scrape, as they are gathered. */
final class Samples {
    private static final int LONGEST_LABEL = 100;

    private final Map<Family, Map<Labels, Double>> families = new HashMap<>();

    /** Names and values in turn. Any value becomes short, printable text. */
    static Labels labels(String... pairs) {
        return Labels.of(Stream.of(pairs).map(Samples::shortAndPrintable).toArray(String[]::new));
    }

    /** Adds to what the series has so far. */
    void add(Family family, Labels labels, double value) {
        merge(family, labels, value, Double::sum);
    }

    void keepLargest(Family family, Labels labels, double value) {
        merge(family, labels, value, Math::max);
    }

    MetricSnapshots snapshots(Labels common) {
        return new MetricSnapshots(families.entrySet().stream()
                .map(family -> snapshot(family.getKey(), family.getValue(), common))
                .toList());
    }

    /** A driver can give nonsense, which is no reading. */
    private void merge(Family family, Labels labels, double value, BinaryOperator<Double> how) {
        if (Double.isFinite(value) && (value >= 0 || !family.isCounter())) {
            families.computeIfAbsent(family, _ -> new HashMap<>()).merge(labels, value, how);
        }
    }

    private static MetricSnapshot snapshot(Family family, Map<Labels, Double> series, Labels common) {
        // The writer adds these endings itself.
        var metadata = new MetricMetadata("berth_" + family.name().replaceFirst("_(total|info)$", ""), family.help());
        if (family.name().endsWith("_info")) {
            return new InfoSnapshot(
                    metadata,
                    series.keySet().stream()
                            .map(labels -> new InfoSnapshot.InfoDataPointSnapshot(labels.merge(common)))
                            .toList());
        }
        if (family.isCounter()) {
            return new CounterSnapshot(
                    metadata,
                    series.entrySet().stream()
                            .map(each -> new CounterSnapshot.CounterDataPointSnapshot(
                                    each.getValue(), each.getKey().merge(common), null, 0))
                            .toList());
        }
        return new GaugeSnapshot(
                metadata,
                series.entrySet().stream()
                        .map(each -> new GaugeSnapshot.GaugeDataPointSnapshot(
                                each.getValue(), each.getKey().merge(common), null))
                        .toList());
    }

    private static String shortAndPrintable(String value) {
        String text = Text.printable(value);
        return text.codePointCount(0, text.length()) <= LONGEST_LABEL
                ? text
                : text.substring(0, text.offsetByCodePoints(0, LONGEST_LABEL));
    }
}
