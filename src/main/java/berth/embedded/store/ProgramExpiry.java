package berth.embedded.store;

import static java.util.Objects.requireNonNullElse;

import berth.embedded.Slices;
import berth.model.Job;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Has the store forget scripts and environments once their jobs can no longer be requeued. */
public final class ProgramExpiry {
    private final Store store;
    private Instant swept;
    private Instant lastEnd;
    private @Nullable Instant next;

    /** An earlier service may have left some. */
    public ProgramExpiry(Store store, Instant now) {
        this.store = store;
        this.swept = store.programs().earliestEnd().orElse(now);
        this.lastEnd = now;
        this.next = now.plus(Job.REMEMBERED);
    }

    public Optional<Instant> next() {
        return Optional.ofNullable(next);
    }

    public void note(JobTable.Turn turn, Instant now) {
        for (JobTable.Change change : turn.changes()) {
            Instant ended = change.after().ended();
            if (ended != null) {
                swept = ended.isBefore(swept) ? ended : swept;
                lastEnd = now;
                next = requireNonNullElse(next, now.plus(Job.REMEMBERED));
            }
        }
    }

    /** Takes a few jobs at a time, and stays due while there are more. */
    public void sweep(Instant now) {
        if (next != null && !now.isBefore(next)) {
            Instant due = now.minus(Job.REMEMBERED);
            Instant until = store.summaries()
                    .endAhead(swept, Slices.MOST_JOBS)
                    .filter(due::isAfter)
                    .orElse(due);
            store.programs().forgetEnded(swept, until);
            swept = until;
            if (until.equals(due)) {
                next = lastEnd.isAfter(due) ? now.plus(Job.REMEMBERED) : null;
            }
        }
    }
}
