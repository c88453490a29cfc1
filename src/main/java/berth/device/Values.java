package berth.device;

import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/** Gathers a reading's values, and leaves out those that are missing. */
public record Values(Map<Metric, Double> map) {
    public Values() {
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
