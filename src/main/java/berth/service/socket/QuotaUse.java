package berth.service.socket;

import berth.model.Problem;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one connection has of its user's {@link UserQuota}. It has a turn only while the service works for it, and never
 * while the client or a job is waited for. Methods that take something throw a {@link Problem} at a limit.
 */
final class QuotaUse implements AutoCloseable {
    private final UserQuota quota;
    private UserQuota.@Nullable Pool pool;
    private long bytes;
    private volatile @Nullable Long sendingSinceNanos;

    // The connection's own thread alone touches the rest.
    private @Nullable Purpose purpose;
    private @Nullable Semaphore turn;

    QuotaUse(UserQuota quota) {
        this.quota = quota;
        quota.commands.take(1, 0);
        pool = quota.commands;
    }

    /** Waits for a turn. A connection may change its purpose. */
    void begin(Purpose next) {
        if (next.follows) {
            follow();
        }
        rest();
        purpose = next;
        resume();
    }

    /** From now on it does not count against the short commands. */
    synchronized void follow() {
        if (quota.commands.equals(pool)) {
            quota.followers.take(1, bytes);
            quota.commands.give(1, bytes);
            pool = quota.followers;
        }
    }

    /** Counts these bytes as held until the connection ends. */
    synchronized void hold(long more) {
        if (pool != null) {
            pool.take(0, more);
            bytes += more;
        }
    }

    /** For a wait that may last for ever, in which little is held. */
    <T> T whileResting(Supplier<T> wait) {
        rest();
        try {
            return wait.get();
        } finally {
            resume();
        }
    }

    /** A listing keeps its place meanwhile. */
    void whileSending(Runnable send) {
        giveTurn();
        sendingSinceNanos = System.nanoTime();
        try {
            send.run();
        } finally {
            sendingSinceNanos = null;
            takeTurn();
        }
    }

    boolean hasBeenSendingFor(Duration time) {
        Long since = sendingSinceNanos;
        return since != null && System.nanoTime() - since >= time.toNanos();
    }

    /** All that is left is to send what has been made. */
    void finish() {
        rest();
        purpose = null;
    }

    @Override
    public synchronized void close() {
        finish();
        if (pool != null) {
            pool.give(1, bytes);
            pool = null;
        }
    }

    private void rest() {
        giveTurn();
        quota.closeListing(this);
    }

    private void resume() {
        if (purpose == Purpose.LISTING) {
            quota.openListing(this);
        }
        takeTurn();
    }

    private void takeTurn() {
        if (purpose != null) {
            Semaphore turns = purpose.isCostly ? quota.costlyTurns : quota.quickTurns;
            turns.acquireUninterruptibly();
            turn = turns;
        }
    }

    private void giveTurn() {
        if (turn != null) {
            turn.release();
            turn = null;
        }
    }
}
