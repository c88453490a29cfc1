package berth.schedule;

import berth.model.Job;
import berth.model.JobId;
import berth.model.Reason;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The jobs that run and those that are next, at a cost that does not grow with the length of the queue.
 *
 * @param waiting those that may start, in their turns, and then those that are held or await something else
 * @param waitingCount counts each task of an array
 */
public record Front(
        Instant taken,
        List<Job> holding,
        int holdingCount,
        List<Job> waiting,
        long waitingCount,
        Map<JobId, Reason> reasons) {

    static Front of(Controller controller, Queue queue, int mostHolding, int mostWaiting, Instant now) {
        List<Job> waiting = Stream.concat(
                        next(new Turns(controller.site(), controller.priorities(now), queue.cohorts()), mostWaiting)
                                .stream(),
                        queue.gated().stream())
                .limit(mostWaiting)
                .toList();
        var reasons = new HashMap<JobId, Reason>();
        waiting.forEach(job -> controller.reason(job, now).ifPresent(reason -> reasons.put(job.id(), reason)));
        return new Front(
                now,
                queue.holding().stream().limit(mostHolding).toList(),
                queue.holding().size(),
                waiting,
                queue.taskCount() - queue.holding().size(),
                reasons);
    }

    private static List<Job> next(Turns turns, int most) {
        var next = new ArrayList<Job>();
        for (Turns.Turn turn = turns.next(); turn != null && next.size() < most; turn = turns.next()) {
            next.add(turn.job());
            turns.served(turn, turn.job().count());
        }
        return next;
    }
}
