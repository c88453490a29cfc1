package berth.schedule;

import static java.util.Objects.requireNonNull;

import berth.model.Fuse;
import berth.model.Job;
import berth.model.JobState;
import berth.model.Queueing;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Applies a sweep's {@link Fuse} as each task ends, and so before the next can start. The waiting tasks keep the count.
 * They lose the fuse once it is decided, so only a sweep's first few ends look through the queue.
 */
final class Fuses {
    private Fuses() {}

    /** The next values of the waiting jobs that this end changes. */
    static List<Job> after(Job ended, Queue queue, Instant now) {
        Fuse fuse = ended.request().queueing().fuse();
        if (fuse == null || ended.array() == null) {
            return List.of();
        }
        if (ended.state() != JobState.COMPLETED && ended.array().indices().first() > fuse.lastOfTheFirst()) {
            return List.of();
        }
        boolean failedSoon = Fuse.failedSoon(ended.state(), ended.elapsed(now));
        return queue.all()
                .filter(job -> job.state() == JobState.PENDING
                        && job.origin().user().is(ended.origin().user())
                        && Optional.ofNullable(job.request().queueing().fuse())
                                .filter(own -> fuse.sweep().equals(own.sweep()))
                                .isPresent())
                .map(job -> job.withQueueing(queueing -> failedSoon ? counted(queueing) : queueing.withFuse(null)))
                .toList();
    }

    private static Queueing counted(Queueing queueing) {
        Fuse fuse = requireNonNull(queueing.fuse()).afterAFailure();
        if (!fuse.isBlown()) {
            return queueing.withFuse(fuse);
        }
        return queueing.withFuse(null)
                .withHold(queueing.hold() == Queueing.Hold.NONE ? Queueing.Hold.AFTER_FAILURES : queueing.hold());
    }
}
