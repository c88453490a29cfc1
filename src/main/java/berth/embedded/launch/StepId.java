package berth.embedded.launch;

import berth.model.Hook;
import berth.model.Job;
import berth.model.JobId;
import berth.model.Step;
import java.util.stream.Stream;

/** Names a step's files. A requeued job's steps get new names, so an old record is never taken for a new one. */
public record StepId(JobId job, int restarts, int number) {
    /** Below those of all steps. */
    private static final int PROLOG = Step.HOLDER - 1, EPILOG = Step.HOLDER - 2;

    public static StepId of(Job job, Hook hook) {
        return new StepId(job.id(), job.restarts(), hook == Hook.PROLOG ? PROLOG : EPILOG);
    }

    /** All of the job's that may have a shepherd now. */
    static Stream<StepId> running(Job job) {
        return Stream.concat(
                job.steps().stream().filter(Step::running).map(step -> of(job, step)),
                job.runningHook().map(hook -> of(job, hook)).stream());
    }

    public static StepId of(Job job, Step step) {
        return new StepId(job.id(), job.restarts(), step.number());
    }

    @Override
    public String toString() {
        return job + "." + restarts + "." + (number == Step.BATCH ? "batch" : number);
    }
}
