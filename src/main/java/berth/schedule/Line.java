package berth.schedule;

import static java.util.Objects.requireNonNull;

import berth.model.Demand;
import berth.model.Job;
import berth.model.JobId;
import berth.model.User;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Jobs that may start and differ only in age. If the oldest cannot start then none can, so the scheduler looks at
 * lines and a long queue costs it nothing. A line is never empty.
 */
final class Line {
    /**
     * What its jobs have in common.
     *
     * @param deadline counts because it cuts the time limit, and so decides which gaps a job fits
     * @param throttled the array whose limit the jobs share
     */
    record Key(
            User user,
            List<Demand> demands,
            int nice,
            @Nullable Instant deadline,
            @Nullable JobId throttled) {
        static Key of(Job job) {
            return new Key(
                    job.origin().user(),
                    job.demands(),
                    job.request().queueing().nice(),
                    job.request().queueing().deadline(),
                    job.array() != null && job.array().throttle() > 0 ? job.family() : null);
        }
    }

    static final Comparator<Job> OLDEST_FIRST = Comparator.comparing(Job::family)
            .thenComparingInt(
                    job -> job.array() == null ? 0 : job.array().indices().first());

    private final Cohort cohort;
    private Job head;

    /** Null for a line of one. A queue may have 100,000 of those, and a set would be most of their size. */
    private @Nullable NavigableSet<Job> rest;

    Line(Cohort cohort, Job head) {
        this.cohort = cohort;
        this.head = head;
    }

    Cohort cohort() {
        return cohort;
    }

    Job head() {
        return head;
    }

    boolean hasSeveral() {
        return rest != null;
    }

    /** Null for its last job. */
    @Nullable
    Job after(Job job) {
        return rest == null ? null : rest.higher(job);
    }

    void add(Job job) {
        if (rest == null) {
            rest = new TreeSet<>(OLDEST_FIRST);
        }
        if (OLDEST_FIRST.compare(job, head) < 0) {
            rest.add(head);
            head = job;
        } else {
            rest.add(job);
        }
    }

    /** Only while it has several. */
    void remove(Job job) {
        NavigableSet<Job> others = requireNonNull(rest);
        if (job.id().equals(head.id())) {
            head = others.removeFirst();
        } else {
            others.remove(job);
        }
        rest = others.isEmpty() ? null : others;
    }
}
