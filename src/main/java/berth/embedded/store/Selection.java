package berth.embedded.store;

import berth.model.JobId;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which of the jobs that have ended to read.
 *
 * @param ids empty for any; an array's id stands for all its tasks
 * @param since the earliest end
 * @param until the latest submission; null for any
 * @param uids their owners; empty for anyone
 */
public record Selection(
        Set<JobId> ids, Instant since, @Nullable Instant until, Set<Long> uids) {
    public Selection {
        ids = Set.copyOf(ids);
        uids = Set.copyOf(uids);
    }

    public static Selection of(Set<JobId> ids, Instant since) {
        return new Selection(ids, since, null, Set.of());
    }

    /** The job, or the tasks of the array. */
    public static Selection of(JobId id) {
        return of(Set.of(id), Instant.EPOCH);
    }
}
