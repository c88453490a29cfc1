package berth.model;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * The limits on each user's jobs, in all accounts together.
 *
 * @param named those of the users who do not have the usual ones, in full
 */
public record UserLimits(Limits usual, Map<String, Limits> named) {
    public static final UserLimits NONE = new UserLimits(Limits.NONE, Map.of());

    public UserLimits {
        named = Collections.unmodifiableMap(new TreeMap<>(named));
    }

    public Limits of(String user) {
        return named.getOrDefault(user, usual);
    }
}
