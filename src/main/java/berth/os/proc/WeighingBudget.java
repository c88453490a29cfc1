package berth.os.proc;

import java.time.Duration;

/** The time that may be spent on weighing shared pages. For one thread at a time. */
final class WeighingBudget {
    /** One part in this many of a core. */
    private static final int SHARE = 2000;

    private static final long MOST_CREDIT_NANOS = Duration.ofMillis(20).toNanos();

    private long creditNanos = MOST_CREDIT_NANOS;
    private long creditedAt = System.nanoTime();

    /** Returns false if it has no pages to share, or must wait. */
    boolean weigh(Family family) {
        long now = System.nanoTime();
        creditNanos = Math.min(MOST_CREDIT_NANOS, creditNanos + (now - creditedAt) / SHARE);
        creditedAt = now;
        if (creditNanos <= 0 || family.size() <= 1) {
            return false;
        }
        family.weigh();
        creditNanos -= System.nanoTime() - now;
        return true;
    }
}
