package berth.model;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Whole minutes, as in Slurm, where zero means no limit. */
public record TimeLimit(long minutes) {
    public static final TimeLimit UNLIMITED = new TimeLimit(0);

    public TimeLimit {
        if (minutes < 0) {
            throw new IllegalArgumentException("negative time limit: " + minutes);
        }
    }

    public Optional<Duration> duration() {
        return minutes == 0 ? Optional.empty() : Optional.of(Duration.ofMinutes(minutes));
    }

    public boolean exceeds(TimeLimit other) {
        return other.minutes != 0 && (minutes == 0 || minutes > other.minutes);
    }

    public TimeLimit atMost(TimeLimit other) {
        return exceeds(other) ? other : this;
    }

    /** {@link Instant#MAX} for no limit. */
    public Instant after(Instant start) {
        return minutes == 0 ? Instant.MAX : start.plusSeconds(minutes * 60);
    }
}
