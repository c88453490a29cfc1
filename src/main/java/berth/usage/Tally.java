package berth.usage;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Gathers the figures of a {@link Measure}. */
final class Tally {
    private long samples;
    private long millis;
    private double integral;
    private double least = Double.POSITIVE_INFINITY;
    private double peak = Double.NEGATIVE_INFINITY;

    Tally(@Nullable Measure earlier) {
        if (earlier != null) {
            samples = earlier.samples();
            millis = earlier.covered().toMillis();
            integral = earlier.mean() * millis;
            least = earlier.least();
            peak = earlier.peak();
        }
    }

    void add(Span span, double value) {
        samples++;
        millis += span.millis();
        integral += value * span.millis();
        least = Math.min(least, value);
        peak = Math.max(peak, value);
    }

    @Nullable
    Measure measure() {
        return samples == 0
                ? null
                : new Measure(
                        samples,
                        Duration.ofMillis(millis),
                        Math.clamp(integral / millis, least, peak),
                        least,
                        peak,
                        null);
    }
}
