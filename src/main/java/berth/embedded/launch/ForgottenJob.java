package berth.embedded.launch;

import berth.model.JobId;

/** A job that runs though the queue does not know it. {@code shepherd} is the pid of one of its shepherds. */
public record ForgottenJob(JobId job, long shepherd) {
    public String describe() {
        return "job %s still runs, though the queue has lost its record; `kill %d` ends it".formatted(job, shepherd);
    }
}
