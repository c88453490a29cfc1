package berth.view.report;

import static java.util.Objects.requireNonNullElse;

import berth.device.Quantities;
import berth.usage.Measure;
import berth.usage.Series;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One quantity through time.
 *
 * @param limit what the job had of it, or null if that is unknown
 * @param measure null if it was never read
 */
public record Plot(
        String label,
        Unit unit,
        @Nullable Double limit,
        @Nullable Measure measure) {
    public enum Unit {
        PERCENT,
        BYTES,
        WATTS,
        COUNT;

        String format(double value) {
            return switch (this) {
                case PERCENT -> Quantities.percent(value);
                case BYTES -> Quantities.bytes(value);
                case WATTS -> Quantities.watts(value);
                case COUNT -> Quantities.decimals(value, value == Math.rint(value) ? 0 : 1);
            };
        }
    }

    /** A stretch of time in which something was measured. */
    record Bin(double mean, double peak) {}

    /** The value at the top of the plot. */
    double top() {
        double top = Math.max(requireNonNullElse(limit, 0.0), measure == null ? 0 : measure.peak());
        return top > 0 ? top : 1;
    }

    String summary() {
        if (measure == null) {
            return "not measured";
        }
        String peak = "peak " + unit.format(measure.peak())
                + (limit == null || unit == Unit.PERCENT ? "" : " of " + unit.format(limit));
        return unit == Unit.BYTES ? peak : "mean " + unit.format(measure.mean()) + ", " + peak;
    }

    /** Memory runs out at its peak. For the others, a peak would hide the pauses. */
    double height(Bin bin) {
        return unit == Unit.BYTES ? bin.peak : bin.mean;
    }

    boolean isFlatZero() {
        return measure != null && measure.peak() == 0;
    }

    boolean hasSeries() {
        return measure != null
                && measure.series() != null
                && !measure.series().points().isEmpty();
    }

    /** The span in so many equal parts, which are empty where nothing was measured. */
    List<Optional<Bin>> bins(Duration span, int count) {
        double[] weights = new double[count];
        double[] sums = new double[count];
        double[] peaks = new double[count];
        Series series = measure == null ? null : measure.series();
        if (series != null) {
            // Times are scaled by the count, so that slots and bins both have whole lengths.
            long slotLength = series.step().toMillis() * count;
            long binLength = Math.max(1, span.toMillis());
            for (Series.Point point : series.points()) {
                long from = point.slot() * slotLength;
                long to = from + slotLength;
                for (int bin = (int) (from / binLength); bin < count && bin * binLength < to; bin++) {
                    long overlap = Math.min(to, (bin + 1) * binLength) - Math.max(from, bin * binLength);
                    double weight = (double) overlap * Math.max(1, point.millis());
                    weights[bin] += weight;
                    sums[bin] += weight * point.mean();
                    peaks[bin] = Math.max(peaks[bin], point.peak());
                }
            }
        }
        return IntStream.range(0, count)
                .mapToObj(bin -> weights[bin] > 0
                        ? Optional.of(new Bin(sums[bin] / weights[bin], peaks[bin]))
                        : Optional.<Bin>empty())
                .toList();
    }
}
