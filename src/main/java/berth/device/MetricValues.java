package berth.device;

import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Gathers a reading's values, and leaves out those that are missing. */
public record MetricValues(Map<Metric, Double> map) {
    /** What is as true of a MIG instance or a partition as of its GPU. Load and power are not: its neighbours add to them. */
    public static final Set<Metric> SHARED_WITH_PARTS = Set.of(
            Metric.FREQUENCY,
            Metric.MEDIA_FREQUENCY,
            Metric.TEMPERATURE,
            Metric.TEMPERATURE_LIMIT,
            Metric.MEMORY_TEMPERATURE,
            Metric.PCIE_WIDTH,
            Metric.PCIE_FULL_WIDTH,
            Metric.CACHE_ERRORS_CORRECTED,
            Metric.CACHE_ERRORS_UNCORRECTED,
            Metric.MEMORY_ERRORS_CORRECTED,
            Metric.MEMORY_ERRORS_UNCORRECTED,
            Metric.THROTTLE);

    public MetricValues() {
        this(new EnumMap<>(Metric.class));
    }

    public void put(Metric metric, Optional<? extends Number> value) {
        value.ifPresent(found -> map.put(metric, found.doubleValue()));
    }

    /** For a value in thousandths of the metric's unit, say. */
    public void putParts(Metric metric, Optional<? extends Number> value, double partsPerUnit) {
        put(metric, value.map(found -> found.doubleValue() / partsPerUnit));
    }
}
