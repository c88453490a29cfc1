package berth.model;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** When to send mail about a job, and to whom; null stands for its owner. */
public record Mail(Set<Event> events, @Nullable String to) {
    /** Named as in {@code --mail-type}. */
    public enum Event {
        BEGIN,
        END,
        FAIL,
        REQUEUE,
        INVALID_DEPEND,
        /** Never happens, since there are no burst buffers; "ALL" includes it. */
        STAGE_OUT,
        TIME_LIMIT,
        TIME_LIMIT_90,
        TIME_LIMIT_80,
        TIME_LIMIT_50,
        /** Tell of each task of an array, and not of the array as a whole. */
        ARRAY_TASKS
    }

    public Mail {
        events = Set.copyOf(events);
    }
}
