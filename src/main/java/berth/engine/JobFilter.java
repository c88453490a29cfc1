package berth.engine;

import berth.model.JobId;
import java.time.Instant;
import java.util.Collection;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs to list.
 *
 * @param ids empty for any; an array's id stands for all its tasks
 * @param endedSince also take the jobs that have ended since then; null for only those that wait or run
 * @param earlierRuns with that, also take each run that ended in a requeue, as a job of its own
 */
public record JobFilter(Set<JobId> ids, @Nullable Instant endedSince, boolean earlierRuns) {
    public static final JobFilter UNFINISHED = new JobFilter(Set.of(), null);

    public JobFilter {
        ids = Set.copyOf(ids);
    }

    public JobFilter(Set<JobId> ids, @Nullable Instant endedSince) {
        this(ids, endedSince, false);
    }

    /** These jobs, however long ago they ended. */
    public static JobFilter only(Collection<JobId> ids) {
        return new JobFilter(Set.copyOf(ids), Instant.EPOCH);
    }
}
