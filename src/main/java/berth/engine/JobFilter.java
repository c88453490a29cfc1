package berth.engine;

import berth.model.JobId;
import java.time.Instant;
import java.util.Collection;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs to list.
 *
 * @param ids empty for any
 * @param endedSince also take the jobs that have ended since then; null for only those that wait or run
 */
public record JobFilter(Set<JobId> ids, @Nullable Instant endedSince) {
    public static final JobFilter UNFINISHED = new JobFilter(Set.of(), null);

    public JobFilter {
        ids = Set.copyOf(ids);
    }

    /** These jobs, however long ago they ended. */
    public static JobFilter only(Collection<JobId> ids) {
        return new JobFilter(Set.copyOf(ids), Instant.EPOCH);
    }
}
