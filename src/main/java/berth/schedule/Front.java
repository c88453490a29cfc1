package berth.schedule;

import berth.model.Job;
import berth.model.JobId;
import berth.model.Reason;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * The jobs that run and those that are next, at a cost that does not grow with the length of a line.
 *
 * @param waiting those that may start, by priority, and then those that are held or await something else
 * @param waitingCount counts each task of an array
 */
public record Front(
        Instant taken,
        List<Job> holding,
        int holdingCount,
        List<Job> waiting,
        long waitingCount,
        Map<JobId, Reason> reasons) {
    private record Ranked(Job job, long priority, Line line) {}

    static Front of(Controller controller, Queue queue, int mostHolding, int mostWaiting, Instant now) {
        List<Job> waiting = Stream.concat(
                        next(queue, controller.priorities(now), mostWaiting).stream(), queue.gated().stream())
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

    private static List<Job> next(Queue queue, Priorities priorities, int most) {
        var heads = new PriorityQueue<Ranked>(Comparator.comparingLong((Ranked head) -> -head.priority)
                .thenComparing(Ranked::job, Line.OLDEST_FIRST));
        BiConsumer<Job, Line> offer = (job, line) -> heads.add(new Ranked(job, priorities.of(job), line));
        queue.lines().forEach(line -> offer.accept(line.jobs().first(), line));
        var next = new ArrayList<Job>();
        while (next.size() < most && !heads.isEmpty()) {
            Ranked first = heads.remove();
            next.add(first.job);
            Optional.ofNullable(first.line.jobs().higher(first.job)).ifPresent(job -> offer.accept(job, first.line));
        }
        return next;
    }
}
