package berth.model;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What decides when a job's turn comes.
 *
 * @param deadline it is dropped once it could no longer end by then
 * @param dependencies those that are not yet met
 * @param killOnInvalidDependency whether it is cancelled, and not left waiting, once they can never be
 * @param fuse null unless it is of a sweep whose first tasks have yet to show whether it is sound
 */
@RecordBuilder
public record Queueing(
        @Nullable String account,
        @Nullable String qos,
        int nice,
        Hold hold,
        @Nullable Instant begin,
        @Nullable Instant deadline,
        @Nullable Dependencies dependencies,
        boolean killOnInvalidDependency,
        @Nullable Fuse fuse)
        implements QueueingBuilder.With {
    public static final Queueing PLAIN = new Queueing(null, null, 0, Hold.NONE, null, null, null, false, null);

    public enum Hold {
        NONE,
        BY_USER,
        BY_ADMINISTRATOR,
        ON_REQUEUE,
        /** Its prolog failed. */
        AFTER_PROLOG,
        /** Its sweep's {@link Fuse} blew. */
        AFTER_FAILURES,
        /** The queue went back to an earlier state, so it may have run already. */
        AFTER_RESTORE
    }

    public boolean isDoomed() {
        return dependencies != null && dependencies.canNeverBeMet();
    }
}
