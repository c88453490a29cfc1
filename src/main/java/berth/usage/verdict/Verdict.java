package berth.usage.verdict;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing to tell a job's owner.
 *
 * @param code stays the same in every release
 * @param message what was measured
 * @param help what to do about it, where the changes do not say it all
 */
public record Verdict(
        String code, Level level, String message, @Nullable String help, List<Change> changes) {
    /** In the order in which verdicts are shown. */
    public enum Level {
        /** The job wasted its GPUs, or came to harm. */
        WARNING,
        /** It could ask for less. */
        ADVICE,
        GOOD,
        NOTE;

        public boolean isFault() {
            return this == WARNING || this == ADVICE;
        }
    }

    public Verdict {
        changes = List.copyOf(changes);
    }
}
