package berth.schedule;

import berth.model.Hook;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobState;
import berth.model.Outcome;
import berth.model.Queueing;
import berth.model.Step;
import berth.model.Upkeep;
import berth.model.User;
import java.time.Instant;
import java.util.List;

/**
 * What follows when a prolog or an epilog ends. One that fails may have left the node unfit, so the node is drained.
 *
 * @param service in whose name that is done
 */
public record HookEnds(Controller controller, User service, Instant now) {
    public void ended(JobId id, Hook hook, Outcome outcome) {
        Job job = controller.job(id).orElseThrow();
        boolean succeeded = outcome.jobState() == JobState.COMPLETED;
        boolean interrupted = outcome.cause() == Outcome.Cause.NODE_DOWN;
        if (!succeeded && !interrupted) {
            drain(job.allocation().orElseThrow().first().node(), hook.title() + " error");
        }
        if (hook == Hook.PROLOG && !succeeded) {
            job = interrupted ? withStepsEnded(job, outcome) : unlaunched(job);
        }
        controller.put(job.hookEnded(hook, now), now);
    }

    /** One that is requeued is held, or it would start and fail again as soon as the node is back. */
    private Job unlaunched(Job job) {
        Job fated = job.state() != JobState.RUNNING
                ? job
                : job.mayBeRequeued()
                        ? job.withQueueing(queueing -> queueing.withHold(Queueing.Hold.AFTER_PROLOG))
                                .stopped(new Job.Fate(JobState.REQUEUED, true))
                        : job.cancelled(now);
        return withStepsEnded(
                fated,
                Outcome.unrecorded(Outcome.Cause.NOT_LAUNCHED, now, "the site's prolog failed; tell an administrator"));
    }

    private static Job withStepsEnded(Job job, Outcome outcome) {
        Job ended = job;
        for (Step step : job.steps()) {
            ended = ended.stepEnded(step.number(), outcome);
        }
        return ended;
    }

    private void drain(String node, String reason) {
        Upkeep upkeep = controller.upkeep();
        if (upkeep.drain(node).isEmpty()) {
            controller.setUpkeep(upkeep.drained(List.of(new Upkeep.Drain(node, false, reason, service, now))), now);
        }
    }
}
