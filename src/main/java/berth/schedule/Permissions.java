package berth.schedule;

import berth.model.Actor;
import berth.model.Job;
import berth.model.Queueing;
import berth.model.Request;
import berth.model.TimeLimit;
import java.util.Objects;

/** What the owner of a job may not do to it, since it would take from other users. The rules are Slurm's. */
record Permissions(Actor actor) {
    /** The hold that the job has once the actor has asked for {@code wanted}. */
    Queueing.Hold hold(Job job, Queueing.Hold wanted) {
        Queueing.Hold present = job.request().queueing().hold();
        if (actor.administers()) {
            return wanted;
        }
        if (present == Queueing.Hold.BY_ADMINISTRATOR) {
            return present;
        }
        return wanted == Queueing.Hold.BY_ADMINISTRATOR ? Queueing.Hold.BY_USER : wanted;
    }

    boolean mayRelease(Job job) {
        return hold(job, Queueing.Hold.NONE) == Queueing.Hold.NONE;
    }

    /** The request that the job gets if the actor asks for {@code next}. Throws {@code Forbidden}. */
    Request edit(Job job, Request next) {
        Request before = job.request();
        TimeLimit limit = next.timeLimit();
        // One that waits is admitted afresh, and so kept within the site's limits.
        if (job.run() != null
                && limit != null
                && !limit.equals(before.timeLimit())
                && limit.exceeds(job.demand().timeLimit())) {
            actor.requireAdministrator("raise a running job's time limit");
        }
        if (next.queueing().nice() < Math.min(0, before.queueing().nice())) {
            actor.requireAdministrator("give a negative nice value");
        }
        if (!next.folder().equals(before.folder()) || !Objects.equals(next.streams(), before.streams())) {
            actor.requireOwnerOrRoot(job, "change its files");
        }
        return next.withQueueing(
                next.queueing().withHold(hold(job, next.queueing().hold())));
    }
}
