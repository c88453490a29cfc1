package berth.model;

import java.time.Duration;

/**
 * How much of the past a service keeps. Past either bound of a kind, the oldest go first.
 *
 * @param jobs how long after its end a job is kept, with its steps and the totals of what it used
 * @param series how long the readings behind a job's graphs are kept
 */
public record Retention(Duration jobs, int mostJobs, Duration series, Memory mostSeries) {
    public static final Retention DEFAULT =
            new Retention(Duration.ofDays(3 * 365), 2_000_000, Duration.ofDays(90), new Memory(1024));
}
