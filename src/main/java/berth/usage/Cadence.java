package berth.usage;

import java.time.Duration;

/** How often a run's processes are sampled, and how often its recording is stored. */
public final class Cadence {
    private static final Duration YOUTH = Duration.ofSeconds(15);
    private static final Duration PACE_WHILE_YOUNG = Duration.ofSeconds(1);
    private static final Duration PACE = Duration.ofSeconds(3);

    /** A crash loses a twentieth of a run's samples, within these bounds. */
    private static final int PARTS = 20;

    private static final Duration LEAST_BETWEEN_SAVES = Duration.ofSeconds(5);
    private static final Duration MOST_BETWEEN_SAVES = Duration.ofMinutes(1);

    private Cadence() {}

    public static Duration betweenSamples(Duration age) {
        return age.compareTo(YOUTH) < 0 ? PACE_WHILE_YOUNG : PACE;
    }

    /** Both are times into the run: how far its stored samples go, and how far all of them do. */
    public static boolean isSaveDue(Duration saved, Duration reached) {
        long wait = Math.clamp(saved.toMillis() / PARTS, LEAST_BETWEEN_SAVES.toMillis(), MOST_BETWEEN_SAVES.toMillis());
        return reached.minus(saved).toMillis() >= wait;
    }
}
