package berth.engine;

import berth.model.JobId;
import berth.model.JobRef;
import berth.model.TimeLimit;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a {@link JobQuery}.
 *
 * @param total how many entries all its pages have
 * @param notes why it may lack jobs
 */
public record JobPage(Instant taken, List<Entry> jobs, long total, List<String> notes) {
    /**
     * The latest run of one job, or the tasks of an array that wait together.
     *
     * @param ref names these tasks and no others
     * @param status has the job's files for certain only if the query names the job
     * @param held whether it waits to be released
     * @param partition several, with commas, while it waits in them all
     * @param folder where it runs
     * @param size what it holds or held, or else the least that it will get
     */
    @RecordBuilder
    public record Entry(
            JobId id,
            JobRef ref,
            JobStatus status,
            boolean held,
            String name,
            String user,
            @Nullable String account,
            String partition,
            String folder,
            Instant submitted,
            @Nullable Instant started,
            Duration elapsed,
            TimeLimit limit,
            Overview.Size size)
            implements JobPageEntryBuilder.With {
        public boolean isNamedBy(JobRef named) {
            if (named.tasks() == null) {
                return named.id().equals(id) || named.id().equals(ref.id());
            }
            return named.id().equals(ref.id())
                    && ref.tasks() != null
                    && !ref.tasks().and(named.tasks()).isEmpty();
        }
    }

    public JobPage {
        jobs = List.copyOf(jobs);
        notes = List.copyOf(notes);
    }
}
