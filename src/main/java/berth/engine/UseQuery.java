package berth.engine;

import berth.model.JobId;
import berth.model.JobRef;
import berth.model.Problem;
import berth.model.Text;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Whose use to tell.
 *
 * @param job a job, an array or some of its tasks; null for any
 * @param user null for anyone
 * @param since with {@code until}, takes the runs that ran at any time between the two; null for no bound
 * @param series whether to include them, which is done only if the query names a single job or task
 * @param after takes only the jobs with higher ids, to go on from an earlier answer
 */
@RecordBuilder
public record UseQuery(
        @Nullable JobRef job,
        @Nullable String user,
        @Nullable Instant since,
        @Nullable Instant until,
        boolean series,
        @Nullable JobId after)
        implements UseQueryBuilder.With {

    public static UseQuery of(JobRef job) {
        return new UseQuery(job, null, null, null, true, null);
    }

    public static UseQuery ofPeriod(@Nullable String user, @Nullable Instant since, @Nullable Instant until) {
        return new UseQuery(null, user, since, until, false, null);
    }

    public static Problem noSuchUser(String user) {
        return new Problem("there is no user " + Text.shownWord(user) + "; give a login name");
    }
}
