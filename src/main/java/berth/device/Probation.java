package berth.device;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps a device that has failed out until it has stayed well for a while, and for longer after each relapse. */
public final class Probation {
    private final Backoff backoff = new Backoff(Duration.ofSeconds(3), Duration.ofMinutes(5));
    private @Nullable String failure;
    private Duration period = Duration.ZERO;
    private Instant lastFailed = Instant.MIN;
    private boolean failing;

    /** Takes the result of a health check, and gives the reason why the device is out, if it is. */
    public Optional<String> after(Optional<String> found, Instant now) {
        if (found.isPresent()) {
            if (!failing) {
                period = backoff.next(now);
            }
            failing = true;
            failure = found.get();
            lastFailed = now;
            return found;
        }
        failing = false;
        if (failure != null && Duration.between(lastFailed, now).abs().compareTo(period) >= 0) {
            failure = null;
        }
        return Optional.ofNullable(failure)
                .map(earlier -> "it returns after " + period.toSeconds() + " s without this fault: " + earlier);
    }
}
