package berth.usage;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a {@link Measure} and its {@link Series}. When a run outgrows the slots, each two become one, which keeps
 * every peak and every sum.
 */
final class Track {
    private static final long FIRST_STEP_MILLIS = 1000;

    private final Tally tally;
    private List<Series.Point> points = new ArrayList<>();
    private long step = FIRST_STEP_MILLIS;

    Track(@Nullable Measure earlier) {
        tally = new Tally(earlier);
        if (earlier != null && earlier.series() != null) {
            points.addAll(earlier.series().points());
            step = earlier.series().step().toMillis();
        }
    }

    /** Spans must come in order. An unknown value leaves a gap. */
    void add(Span span, @Nullable Double value) {
        if (value == null) {
            return;
        }
        tally.add(span, value);
        while (span.to() > step * Series.MOST_SLOTS) {
            coarsen();
        }
        for (long slot = span.from() / step; slot * step < span.to(); slot++) {
            long millis = Math.min(span.to(), (slot + 1) * step) - Math.max(span.from(), slot * step);
            append(new Series.Point((int) slot, millis, value, value));
        }
    }

    @Nullable
    Measure measure(boolean withSeries) {
        Measure figures = tally.measure();
        return figures == null || !withSeries
                ? figures
                : figures.withSeries(new Series(Duration.ofMillis(step), points));
    }

    /** The series with slots of at least this length. */
    static Series widened(Series series, Duration wanted) {
        var track = new Track(null);
        track.points.addAll(series.points());
        track.step = series.step().toMillis();
        while (track.step < wanted.toMillis()) {
            track.coarsen();
        }
        return new Series(Duration.ofMillis(track.step), track.points);
    }

    private void coarsen() {
        List<Series.Point> finer = points;
        points = new ArrayList<>();
        step *= 2;
        finer.forEach(point -> append(new Series.Point(point.slot() / 2, point.millis(), point.mean(), point.peak())));
    }

    private void append(Series.Point next) {
        if (points.isEmpty() || points.getLast().slot() != next.slot()) {
            points.add(next);
            return;
        }
        Series.Point last = points.removeLast();
        long millis = last.millis() + next.millis();
        double mean = last.mean() + (next.mean() - last.mean()) * next.millis() / millis;
        points.add(new Series.Point(next.slot(), millis, mean, Math.max(last.peak(), next.peak())));
    }
}
