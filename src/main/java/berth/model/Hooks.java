package berth.model;

import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * A site's prolog and epilog.
 *
 * @param programs the full path of each one that it has
 * @param timeLimit of each run of one
 */
public record Hooks(Map<Hook, String> programs, Duration timeLimit) {
    public static final Hooks NONE = new Hooks(Map.of(), Duration.ofMinutes(5));

    public Hooks {
        programs = Collections.unmodifiableMap(new TreeMap<>(programs));
    }
}
