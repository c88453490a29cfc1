package berth.embedded;

import berth.embedded.launch.Spool;
import berth.embedded.launch.StepId;
import berth.embedded.store.Backup;
import berth.embedded.store.Store;
import berth.model.Backdrop;
import berth.model.Job;
import berth.model.JobState;
import berth.model.Outcome;
import berth.model.Queueing;
import berth.model.Step;
import berth.schedule.Controller;
import java.time.Instant;
import java.util.List;

/**
 * The first start on a {@link Backup}, or on what was saved of a damaged log. Whatever waited or ran when it was taken may have run to its end since, so none
 * of it starts unless someone releases it.
 */
public record Restoration(Store store, Controller controller, Spool spool) {
    private static final String UNKNOWN = "the queue was restored or recovered, and how this ended is not known";

    /** Does nothing for any other database. Call before the shepherds are adopted. */
    void settle(Instant now) {
        store.single(Backup.Mark.class).ifPresent(mark -> {
            List.copyOf(controller.holding()).stream()
                    .filter(job -> !Backdrop.includes(job))
                    .forEach(job -> controller.put(withoutLostSteps(job, now), now));
            controller
                    .jobs()
                    .map(Job::id)
                    .toList()
                    .forEach(id -> controller.job(id).ifPresent(job -> hold(job, now)));
            store.forgetSingle(Backup.Mark.class);
            System.getLogger("berth")
                    .log(
                            System.Logger.Level.WARNING,
                            "the queue is a copy of " + mark.taken() + "; waiting jobs are held");
        });
    }

    /** A step whose record is in the spool still runs, or has left its true end. */
    private Job withoutLostSteps(Job job, Instant now) {
        Job rest = job;
        for (Step step : job.steps().reversed()) {
            if (step.running() && !spool.wasLaunched(StepId.of(job, step))) {
                rest = rest.stepEnded(step.number(), Outcome.unrecorded(Outcome.Cause.LOST, now, UNKNOWN));
            }
        }
        return rest;
    }

    /** The srun or salloc that a job waited for has gone. */
    private void hold(Job job, Instant now) {
        if (job.state() == JobState.PENDING && !job.request().batch()) {
            controller.put(job.cancelled(now), now);
        } else if (job.state() == JobState.PENDING && job.request().queueing().hold() == Queueing.Hold.NONE) {
            controller.put(job.withQueueing(queueing -> queueing.withHold(Queueing.Hold.AFTER_RESTORE)), now);
        }
    }
}
