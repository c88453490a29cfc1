package berth.schedule;

import berth.model.Control;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobRef;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a {@link Controller} reports what it does, and looks up jobs that have left it. */
public interface Journal {
    JobId nextId();

    /** {@code before} is null for a job that was not in the queue. */
    void changed(@Nullable Job before, Job after);

    /** A run is over, and its job is about to be requeued. */
    void retired(Job run);

    void signal(Job job, Control.Signal signal);

    /** The job with this id, or the tasks of that array, as far as they have ended. */
    List<Job> ended(JobId id);

    /**
     * Enough of those that have ended to show each state and exit code, whether any was requeued, and the first and
     * the last to start. All of a large array would take seconds to read.
     */
    default List<Job> examplesOfEnded(JobRef jobs) {
        return ended(jobs.id()).stream().filter(jobs::matches).toList();
    }
}
