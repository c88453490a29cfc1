package berth.embedded.store;

import static java.util.Objects.requireNonNull;

import berth.model.Job;
import berth.model.JobId;

/** One run of a job. Its start tells it from a job that had the same id in a queue that has since been removed. */
public record RunId(JobId job, long startedMillis) {
    public static RunId of(Job job) {
        Job.Run run = requireNonNull(job.run());
        return new RunId(
                job.id(), (run.anchor() == null ? run.started() : run.anchor().timeOfDay()).toEpochMilli());
    }
}
