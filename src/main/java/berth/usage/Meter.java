package berth.usage;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One GPU's energy so far. Power is summed sample by sample, and each reading of the device's own counter replaces
 * the sum since the reading before. So the counter need seldom be read, and it also covers a gap in the samples.
 *
 * @param mark the last reading of the counter
 */
public record Meter(
        double joules,
        long coveredMillis,
        long countedMillis,
        @Nullable Mark mark) {
    static final Meter ZERO = new Meter(0, 0, 0, null);

    /** No accelerator draws this much, so a counter that says so has been replaced by another. */
    private static final double MOST_WATTS = 5000;

    /** A counter that has gained less than this part of the sum has been reset meanwhile, or is stuck. */
    private static final double LEAST_PART_OF_SUM = 0.5;

    /** The counter's value, with the time and with the meter's figures then. */
    public record Mark(long atMillis, double counter, double joules, long coveredMillis) {}

    Meter plusPower(Span span, double watts) {
        return new Meter(joules + watts * span.seconds(), coveredMillis + span.millis(), countedMillis, mark);
    }

    Meter withCounter(long atMillis, double counter) {
        if (mark != null) {
            double gain = counter - mark.counter;
            long millis = atMillis - mark.atMillis;
            if (gain > (joules - mark.joules) * LEAST_PART_OF_SUM && gain <= MOST_WATTS * millis / 1000) {
                return marked(
                        mark.joules + gain, mark.coveredMillis + millis, countedMillis + millis, atMillis, counter);
            }
        }
        return marked(joules, coveredMillis, countedMillis, atMillis, counter);
    }

    GpuUse.@Nullable Energy energy() {
        return coveredMillis == 0
                ? null
                : new GpuUse.Energy(joules, Duration.ofMillis(coveredMillis), Duration.ofMillis(countedMillis));
    }

    private static Meter marked(double joules, long covered, long counted, long atMillis, double counter) {
        return new Meter(joules, covered, counted, new Mark(atMillis, counter, joules, covered));
    }
}
