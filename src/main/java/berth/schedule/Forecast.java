package berth.schedule;

import berth.model.Allocation;
import berth.model.Job;
import berth.model.JobId;
import berth.model.Ledger;
import berth.model.Site;
import berth.model.Upkeep;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * When waiting jobs will start, if no others come and each runs to its time limit and succeeds. It plays the real
 * {@link Controller} forward, so it knows every rule that the engine does.
 */
public final class Forecast {
    /** For an array, that of its next task. */
    public record Estimate(Instant start, String partition, Allocation allocation) {}

    private Forecast() {}

    /**
     * Takes all the jobs that wait or run, and stops once it has an estimate for those wanted. A job has none if it is
     * held, waits for one with no time limit, or is too far down the queue.
     */
    public static Map<JobId, Estimate> of(
            Site site, Upkeep upkeep, Ledger ledger, List<Job> jobs, Set<JobId> wanted, Instant now) {
        var estimates = new HashMap<JobId, Estimate>();
        var unknown = new HashSet<>(wanted);
        var playback = new Playback(site, upkeep, ledger, jobs, now);
        while (!unknown.isEmpty()
                && playback.effort() < Playback.MOST_EFFORT
                && playback.now().isBefore(Instant.MAX)) {
            playback.pass();
            for (Plan.Start start : playback.controller().plan().starts()) {
                estimates.putIfAbsent(
                        start.job(), new Estimate(playback.now(), start.demand().partition(), start.allocation()));
                unknown.remove(start.job());
            }
            playback.moveOn();
        }
        return estimates;
    }
}
