package berth.schedule;

import static java.util.Objects.requireNonNull;

import berth.model.Dependencies;
import berth.model.Indices;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Refusal;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Strikes out the conditions of waiting jobs as other jobs start and end. */
final class Dependents {
    private final Queue queue;
    private final Journal journal;

    Dependents(Queue queue, Journal journal) {
        this.queue = queue;
        this.journal = journal;
    }

    /** Refuses conditions on jobs that never were, and those that lead back to {@code self}. */
    void check(Dependencies dependencies, @Nullable Job self) {
        for (JobRef other : dependencies.jobs()) {
            if (unfinished(other).findAny().isEmpty()
                    && journal.examplesOfEnded(other).isEmpty()) {
                throw new Refusal(
                        Refusal.Kind.DEPENDENCY, "there is no job " + other + " to depend on; `sacct` lists the jobs");
            }
        }
        var seen = new HashSet<JobId>();
        var ahead = new ArrayDeque<>(self == null ? List.of() : dependencies.jobs());
        while (self != null && !ahead.isEmpty()) {
            JobRef other = ahead.remove();
            if (other.matches(self)) {
                throw new Refusal(Refusal.Kind.CIRCULAR_DEPENDENCY, "job " + self.id() + " would wait for itself");
            }
            unfinished(other)
                    .filter(job -> seen.add(job.id()))
                    .flatMap(job -> Stream.ofNullable(job.request().queueing().dependencies()))
                    .forEach(more -> ahead.addAll(more.jobs()));
        }
    }

    /** The waiting jobs whose conditions a change in this one may have settled. */
    List<JobId> affectedBy(Job changed) {
        Stream<Job> nextOfItsName = queue.namesakesOf(changed).limit(1);
        return Stream.of(queue.dependentsOf(changed.id()), queue.dependentsOf(changed.family()), nextOfItsName)
                .flatMap(jobs -> jobs)
                .filter(job -> job.request().queueing().dependencies() != null)
                .map(Job::id)
                .distinct()
                .toList();
    }

    /** The tasks of a waiting array that AFTERCORR sets apart from the rest, now that these others have ended. */
    static Optional<Indices> counterparts(Job waiting, List<Job> ended) {
        Dependencies dependencies = waiting.request().queueing().dependencies();
        if (dependencies == null || waiting.array() == null) {
            return Optional.empty();
        }
        var indices = new BitSet();
        for (Dependencies.Condition condition : dependencies.conditions()) {
            if (condition.type() == Dependencies.Type.AFTERCORR && !condition.failed()) {
                ended.stream()
                        .filter(requireNonNull(condition.job())::matches)
                        .flatMap(job -> Stream.ofNullable(job.array()))
                        .forEach(part -> part.indices().stream().forEach(indices::set));
            }
        }
        return Optional.of(waiting.array().indices().and(Indices.of(indices))).filter(tasks -> !tasks.isEmpty());
    }

    /**
     * The job with the conditions that remain. {@code news} are jobs that have just ended, which saves looking through
     * a whole array for one task.
     */
    Job settle(Job job, List<Job> news, Instant now) {
        Dependencies dependencies = job.request().queueing().dependencies();
        if (dependencies == null) {
            return job;
        }
        List<Dependencies.Condition> open = dependencies.conditions().stream()
                .flatMap(condition ->
                        condition.failed() ? Stream.of(condition) : remainder(condition, job, news, now).stream())
                .toList();
        boolean met =
                dependencies.any() ? open.size() < dependencies.conditions().size() : open.isEmpty();
        return job.withQueueing(
                queueing -> queueing.withDependencies(met ? null : new Dependencies(dependencies.any(), open)));
    }

    /** Empty once it is met. */
    private Optional<Dependencies.Condition> remainder(
            Dependencies.Condition condition, Job job, List<Job> news, Instant now) {
        JobRef other = condition.job();
        if (other == null) {
            boolean blocked = queue.namesakesOf(job)
                            .findFirst()
                            .filter(first -> first.id().compareTo(job.id()) < 0)
                            .isPresent()
                    || queue.holding().stream()
                            .anyMatch(running ->
                                    running.origin().user().is(job.origin().user())
                                            && running.request()
                                                    .name()
                                                    .equals(job.request().name()));
            return blocked ? Optional.of(condition) : Optional.empty();
        }
        if (condition.type() == Dependencies.Type.AFTER) {
            return afterStart(condition, other, now);
        }
        if (condition.type() == Dependencies.Type.AFTERCORR && job.array() != null) {
            var own = new JobRef(other.id(), job.array().indices());
            List<Job> counterparts = news.stream()
                    .filter(each -> other.matches(each) && own.matches(each))
                    .toList();
            if (counterparts.stream()
                            .mapToInt(each -> requireNonNull(each.array())
                                    .indices()
                                    .and(requireNonNull(own.tasks()))
                                    .size())
                            .sum()
                    == job.count()) {
                return failedUnless(allCompleted(counterparts), condition);
            }
        }
        if (unfinished(other).findAny().isPresent()) {
            return Optional.of(condition);
        }
        return switch (condition.type()) {
            case AFTEROK, AFTERCORR -> failedUnless(allCompleted(journal.examplesOfEnded(other)), condition);
            case AFTERNOTOK -> failedUnless(!allCompleted(journal.examplesOfEnded(other)), condition);
            case AFTER, AFTERANY, AFTERBURSTBUFFER, SINGLETON -> Optional.empty();
        };
    }

    private Optional<Dependencies.Condition> afterStart(Dependencies.Condition condition, JobRef other, Instant now) {
        Instant due = condition.due();
        if (due == null) {
            if (unfinished(other).anyMatch(job -> job.run() == null)) {
                return Optional.of(condition);
            }
            due = condition.delay().isZero()
                    ? now
                    : Stream.concat(unfinished(other), journal.examplesOfEnded(other).stream())
                            .map(job -> job.run() == null
                                    ? requireNonNull(job.ended())
                                    : job.run().started())
                            .max(Comparator.naturalOrder())
                            .orElse(now)
                            .plus(condition.delay());
        }
        return now.isBefore(due) ? Optional.of(condition.withDue(due)) : Optional.empty();
    }

    private static Optional<Dependencies.Condition> failedUnless(boolean met, Dependencies.Condition condition) {
        return met ? Optional.empty() : Optional.of(condition.withFailed(true));
    }

    static boolean allCompleted(List<Job> jobs) {
        return jobs.stream().allMatch(job -> job.state() == JobState.COMPLETED);
    }

    private Stream<Job> unfinished(JobRef other) {
        return queue.family(other.id()).filter(other::matches);
    }

    List<Job> ended(JobRef other) {
        return journal.ended(other.id()).stream().filter(other::matches).toList();
    }
}
