package berth.embedded.store;

import java.time.Duration;
import java.util.Optional;

/** Empties the job database's log once commits have paused, so that little is ever in the log alone. */
public final class Checkpoints {
    private static final Duration QUIET = Duration.ofSeconds(2);

    private final Store store;
    private long commitsSeen = -1;
    private long dueNanos;
    private boolean isDue;

    public Checkpoints(Store store) {
        this.store = store;
    }

    /** Call at the end of each turn. */
    public void follow() {
        if (store.commits() != commitsSeen) {
            commitsSeen = store.commits();
            dueNanos = System.nanoTime() + QUIET.toNanos();
            isDue = true;
        } else if (isDue && System.nanoTime() - dueNanos >= 0) {
            store.checkpoint();
            isDue = false;
        }
    }

    /** Empty until something more is committed. */
    public Optional<Duration> patience() {
        return isDue ? Optional.of(Duration.ofNanos(dueNanos - System.nanoTime())) : Optional.empty();
    }
}
