package berth.model;

import static java.util.Objects.requireNonNull;

import java.time.Duration;

/**
 * Has a sweep's waiting tasks held once its first tasks have all failed soon after their start, unless any has completed.
 * They are the first by index, and not the first to end, since among many that start together the few bad ones end first.
 *
 * @param sweep shared by the arrays of a sweep that was split
 * @param lastOfTheFirst this array's tasks up to this index are among the sweep's first; negative if none is
 * @param failed how many of the first have failed so far
 */
public record Fuse(String sweep, int lastOfTheFirst, int failed) {
    public static final int TASKS = 5;

    /** A program may take this long to load its libraries and reach the typo. */
    public static final Duration SOON = Duration.ofSeconds(30);

    public Fuse {
        requireNonNull(sweep);
    }

    public static boolean failedSoon(JobState end, Duration elapsed) {
        return (end == JobState.FAILED || end == JobState.OUT_OF_MEMORY) && elapsed.compareTo(SOON) <= 0;
    }

    public Fuse afterAFailure() {
        return new Fuse(sweep, lastOfTheFirst, failed + 1);
    }

    public boolean isBlown() {
        return failed >= TASKS;
    }
}
