package berth.engine;

import berth.model.JobId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A queue of jobs. Methods throw a {@link berth.model.Problem} for whatever the user can put right. */
public interface Engine {
    Snapshot snapshot(JobFilter filter);

    /** Returns once the job is durable. Asking again with the same key gives the same job. */
    Receipt submit(Submission submission);

    /** Ends the jobs, or takes them out of the queue. Those that are unknown or have ended are passed over. */
    void cancel(List<JobId> jobs);

    /** Completes as soon as the job's progress differs from {@code seen}. Cancel it to stop waiting. */
    CompletableFuture<Progress> progress(JobId job, @Nullable Progress seen);
}
