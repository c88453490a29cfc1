package berth.slurm;

import berth.model.Job;
import berth.model.JobState;
import berth.model.Outcome;
import berth.model.Step;

/** A step's facts in Slurm's words, wherever more than one command shows them. */
public final class StepText {
    private StepText() {}

    /** "12.batch" or "12_3.0". */
    public static String id(Job job, Step step) {
        return JobText.id(job) + "." + step.label();
    }

    public static String nodeList(Step step) {
        return HostList.fold(step.allocation().nodes());
    }

    public static int tasks(Step step) {
        return step.isNumbered() ? step.allocation().taskCount() : 1;
    }

    public static Tres tres(Step step) {
        return Tres.of(step.allocation().shares());
    }

    /** Unlike a job, a step that a signal ended counts as cancelled. */
    public static JobState state(Step step) {
        Outcome outcome = step.outcome();
        if (outcome == null) {
            return JobState.RUNNING;
        }
        return step.ranOutOfMemory() || (outcome.cause() == Outcome.Cause.EXITED && outcome.signal() == 0)
                ? outcome.jobState()
                : JobState.CANCELLED;
    }
}
