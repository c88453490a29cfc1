package berth.engine;

import berth.model.Control;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.Rejection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A queue of jobs. Methods throw a {@link berth.model.Problem} for whatever the user can put right. */
public interface Engine {
    Snapshot snapshot(JobFilter filter);

    /** Returns once the job is durable. Asking again with the same key gives the same job. */
    Receipt submit(Submission submission);

    /** Returns the jobs that it had to leave as they were. */
    List<Rejection> control(List<JobRef> jobs, Control control);

    /** Completes as soon as the job's progress differs from {@code seen}. Cancel it to stop waiting. */
    CompletableFuture<Progress> progress(JobId job, @Nullable Progress seen);
}
