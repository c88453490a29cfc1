package berth.usage;

import org.jspecify.annotations.Nullable;

/** What is measured on a GPU, or on one tile of it: percent, bytes and watts. Null is unknown. */
public record Gauges(
        @Nullable Measure utilisation,
        @Nullable Measure memory,
        @Nullable Measure power) {
    public static final Gauges UNKNOWN = new Gauges(null, null, null);
}
