package berth.model;

import java.util.List;
import java.util.Optional;

/** A job that the scheduler could not start. Those that queue behind it have no holdup of their own. */
public record Holdup(JobId job, String partition, Reason reason) {
    public static Optional<Reason> reasonFor(Job job, List<Holdup> holdups) {
        if (job.state() != JobState.PENDING) {
            return Optional.empty();
        }
        Reason inLine = null;
        for (Holdup holdup : holdups) {
            if (holdup.job.equals(job.id())) {
                return Optional.of(holdup.reason);
            }
            if (holdup.partition.equals(job.demand().partition()) && !(holdup.reason instanceof Reason.NoLongerFits)) {
                inLine = holdup.reason instanceof Reason.Behind ? holdup.reason : new Reason.Behind(holdup.job);
            }
        }
        return Optional.ofNullable(inLine);
    }
}
