package berth.schedule;

import static java.util.Objects.requireNonNullElse;

import berth.model.Job;
import berth.model.JobState;
import berth.model.Queueing;
import berth.model.Reason;
import berth.model.TimeLimit;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Optional;

/** What keeps a job from the scheduler, whatever is free. */
final class Gates {
    private Gates() {}

    static Optional<Reason> closed(Job job, Instant now) {
        Queueing queueing = job.request().queueing();
        if (queueing.hold() != Queueing.Hold.NONE) {
            return Optional.of(new Reason.Held(queueing.hold()));
        }
        if (queueing.dependencies() != null) {
            return Optional.of(new Reason.Dependent(queueing.dependencies()));
        }
        return Optional.ofNullable(queueing.begin()).filter(now::isBefore).map(Reason.NotBefore::new);
    }

    /** When a job that still waits then could no longer meet its deadline. */
    static Optional<Instant> lastStart(Job job) {
        TimeLimit least = requireNonNullElse(
                job.request().leastTime(), requireNonNullElse(job.request().timeLimit(), new TimeLimit(1)));
        return Optional.ofNullable(job.request().queueing().deadline())
                .map(deadline -> deadline.minus(least.duration().orElse(Duration.ofMinutes(1))));
    }

    /** When time alone will next change the job. */
    static Optional<Instant> nextChange(Job job, Instant now) {
        if (job.state() != JobState.PENDING) {
            return Optional.ofNullable(job.state() == JobState.RUNNING ? job.run() : null)
                    .map(Job.Run::eviction);
        }
        Queueing queueing = job.request().queueing();
        var times = new ArrayList<Instant>();
        lastStart(job).ifPresent(times::add);
        Optional.ofNullable(queueing.begin()).filter(now::isBefore).ifPresent(times::add);
        if (queueing.dependencies() != null) {
            queueing.dependencies()
                    .conditions()
                    .forEach(condition -> Optional.ofNullable(condition.due()).ifPresent(times::add));
        }
        return times.isEmpty() ? Optional.empty() : Optional.of(Collections.min(times));
    }
}
