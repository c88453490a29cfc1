package berth.embedded.store;

import berth.engine.DaySum;
import java.time.Instant;
import java.util.List;

/**
 * What the jobs that ended between a midnight and {@code until} used, on that day and on earlier ones.
 *
 * @param release another one may count or spell things differently, so it makes its own sums
 */
public record StoredDay(String release, Instant until, Fingerprint fingerprint, List<Entry> entries) {
    /** Tells one set of jobs from another. */
    public record Fingerprint(long jobs, long sumOfIds) {
        public static final Fingerprint NONE = new Fingerprint(0, 0);

        public Fingerprint plus(List<Long> ids) {
            return new Fingerprint(
                    jobs + ids.size(),
                    sumOfIds + ids.stream().mapToLong(id -> id).sum());
        }
    }

    /** {@code day} is as in "2030-01-20". */
    public record Entry(String day, DaySum.Payer payer, DaySum.Cell used) {}
}
