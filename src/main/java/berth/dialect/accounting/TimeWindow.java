package berth.dialect.accounting;

import berth.model.Problem;
import berth.slurm.Dates;
import berth.slurm.Times;
import berth.slurm.option.Arguments;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * The span of time that sacct looks at. Slurm counts whole seconds, and both ends belong to it.
 *
 * @param start the epoch for all of the past
 */
record TimeWindow(Instant start, Instant end) {
    /** Today, unless jobs are named, which means any time, or states are, which means one moment. */
    static TimeWindow of(Arguments arguments, boolean namesJobs, ZonedDateTime now) {
        Optional<Instant> from = date(arguments, "starttime", now);
        boolean byState = arguments.has("state");
        Instant standard = namesJobs
                ? Instant.EPOCH
                : byState ? now.toInstant() : now.truncatedTo(ChronoUnit.DAYS).toInstant();
        Instant start = from.orElse(standard);
        Instant end = date(arguments, "endtime", now)
                .or(() -> from.filter(_ -> byState))
                .orElse(now.toInstant());
        if (start.getEpochSecond() > end.getEpochSecond()) {
            throw new Problem("Start time (%s) requested is after end time (%s)."
                    .formatted(Times.date(start, now.getZone()), Times.date(end, now.getZone())));
        }
        return new TimeWindow(
                Instant.ofEpochSecond(start.getEpochSecond()), Instant.ofEpochSecond(end.getEpochSecond()));
    }

    /** Whether it shares a moment with a span, which has no end while it lasts. */
    boolean meets(Instant from, Optional<Instant> until) {
        return from.getEpochSecond() <= end.getEpochSecond()
                && until.filter(start::isAfter).isEmpty();
    }

    Instant clamp(Instant time) {
        return time.isBefore(start) ? start : time.isAfter(end) ? end : time;
    }

    private static Optional<Instant> date(Arguments arguments, String option, ZonedDateTime now) {
        return arguments.value(option, text -> Dates.parse(text, now, Dates.Lean.PAST));
    }
}
