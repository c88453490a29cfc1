package berth.usage;

import java.time.Duration;
import java.util.List;

/**
 * One quantity through a run, in slots of equal length from the run's start. A slot in which nothing was measured has
 * no point. The longer the run, the longer the slots, so that there are at most {@link #MOST_SLOTS}.
 */
public record Series(Duration step, List<Point> points) {
    public static final int MOST_SLOTS = 1024;

    /**
     * The samples of one slot.
     *
     * @param millis how much of the slot was measured, which is the weight of its mean
     */
    public record Point(int slot, long millis, double mean, double peak) {}

    public Series {
        points = List.copyOf(points);
    }

    /** From the run's start to the start of the point's slot. */
    public Duration offsetOf(Point point) {
        return step.multipliedBy(point.slot());
    }
}
