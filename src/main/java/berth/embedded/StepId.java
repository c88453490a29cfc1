package berth.embedded;

import berth.model.Job;
import berth.model.JobId;
import berth.model.Step;

/** Names a step's files. A requeued job's steps get new names, so an old record is never taken for a new one. */
record StepId(JobId job, int restarts, int number) {
    static StepId of(Job job, Step step) {
        return new StepId(job.id(), job.restarts(), step.number());
    }

    @Override
    public String toString() {
        return job + "." + restarts + "." + (number == Step.BATCH ? "batch" : number);
    }
}
