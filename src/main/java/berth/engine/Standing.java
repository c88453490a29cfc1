package berth.engine;

import java.time.Instant;
import java.util.List;

/**
 * Where a job, or an array, stands.
 *
 * @param jobs one, unless it is an array. Tasks that had ended at an earlier look may be left out until all have.
 */
public record Standing(Instant taken, boolean array, List<JobStatus> jobs) {
    public Standing {
        jobs = List.copyOf(jobs);
    }

    public boolean isOver() {
        return jobs.stream().allMatch(job -> job.end() != null);
    }
}
