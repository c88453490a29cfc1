package berth.schedule;

import static java.util.Objects.requireNonNull;

import berth.model.Allocation;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobState;
import java.time.Instant;

/**
 * A job on its nodes, as the scheduler sees it.
 *
 * @param until when it will be gone at the latest
 * @param leaving whether it has been told to go
 */
record Tenant(JobId job, String partition, Allocation allocation, Instant started, Instant until, boolean leaving) {
    static Tenant of(Job job, Instant now) {
        Job.Run run = requireNonNull(job.run());
        Instant until = run.demand().timeLimit().after(run.started());
        if (run.eviction() != null && run.eviction().isBefore(until)) {
            until = run.eviction();
        }
        boolean completing = job.state() == JobState.COMPLETING;
        return new Tenant(
                job.id(),
                run.demand().partition(),
                run.allocation(),
                run.started(),
                completing || until.isBefore(now) ? now : until,
                completing || run.eviction() != null);
    }
}
