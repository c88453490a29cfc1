package berth.usage;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One quantity over a run. Where nothing was ever read there is no measure, so a zero here was measured. The figures
 * come from every sample, however coarse the series has become.
 *
 * @param covered how much of the run the samples stand for
 * @param mean over that time, weighted by time
 * @param series null if it was not asked for, or is no longer kept
 */
public record Measure(
        long samples,
        Duration covered,
        double mean,
        double least,
        double peak,
        @Nullable Series series) {
    public Measure withSeries(@Nullable Series other) {
        return new Measure(samples, covered, mean, least, peak, other);
    }

    /** The part of a run of this length that was measured, from 0 to 1. */
    public double coverage(Duration elapsed) {
        return elapsed.isPositive() ? Math.min(1, (double) covered.toMillis() / Math.max(1, elapsed.toMillis())) : 0;
    }
}
