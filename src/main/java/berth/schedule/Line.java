package berth.schedule;

import berth.model.Demand;
import berth.model.Job;
import berth.model.JobId;
import berth.model.User;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Jobs that may start and differ only in age. If the oldest cannot start then none can, so the scheduler looks at
 * lines and a long queue costs it nothing.
 */
final class Line {
    /** {@code throttled} is the array whose limit the jobs share. */
    record Key(
            User user,
            List<Demand> demands,
            int nice,
            @Nullable JobId throttled) {
        static Key of(Job job) {
            return new Key(
                    job.origin().user(),
                    job.demands(),
                    job.request().queueing().nice(),
                    job.array() != null && job.array().throttle() > 0 ? job.family() : null);
        }
    }

    static final Comparator<Job> OLDEST_FIRST = Comparator.comparing(Job::family)
            .thenComparingInt(
                    job -> job.array() == null ? 0 : job.array().indices().first());

    private final Key key;
    private final NavigableSet<Job> jobs = new TreeSet<>(OLDEST_FIRST);

    Line(Key key) {
        this.key = key;
    }

    Key key() {
        return key;
    }

    NavigableSet<Job> jobs() {
        return jobs;
    }
}
