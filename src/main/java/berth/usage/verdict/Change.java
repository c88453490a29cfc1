package berth.usage.verdict;

import org.jspecify.annotations.Nullable;

/**
 * One option to change, such as "--mem=50G" to "--mem=8G".
 *
 * @param from null if the option is to be added
 * @param to null if it is to be removed
 */
public record Change(@Nullable String from, @Nullable String to) {
    @Override
    public String toString() {
        if (to == null) {
            return "remove " + from;
        }
        return "ask for " + to + (from == null ? "" : " instead of " + from);
    }
}
