package berth.device;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** Pauses that double while a trouble keeps coming back, and start over once it has stayed away. */
public final class Backoff {
    private final Duration shortest;
    private final Duration longest;
    private Duration pause;
    private Instant forgiven = Instant.MIN;

    public Backoff(Duration shortest, Duration longest) {
        this.shortest = shortest;
        this.longest = longest;
        this.pause = shortest;
    }

    /** The pause after a trouble that comes now. */
    public Duration next(Instant now) {
        pause = now.isAfter(forgiven) ? shortest : Collections.min(List.of(pause.multipliedBy(2), longest));
        forgiven = now.plus(pause).plus(longest);
        return pause;
    }
}
