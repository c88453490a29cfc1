package berth.service;

import berth.model.Problem;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one connection has of its user's {@link Ration}. It has a turn only while the service works for it, and never
 * while the client or a job is waited for. Methods that take something throw a {@link Problem} at a limit.
 */
final class Visit implements AutoCloseable {
    private final Ration ration;
    private Ration.@Nullable Pool pool;
    private long bytes;
    private volatile @Nullable Long sendingSinceNanos;

    // The connection's own thread alone touches the rest.
    private @Nullable Errand errand;
    private @Nullable Semaphore turn;

    Visit(Ration ration) {
        this.ration = ration;
        ration.commands.take(1, 0);
        pool = ration.commands;
    }

    /** Waits for a turn. A visit may change its errand. */
    void begin(Errand next) {
        if (next.follows) {
            follow();
        }
        rest();
        errand = next;
        resume();
    }

    /** From now on it does not count against the short commands. */
    synchronized void follow() {
        if (ration.commands.equals(pool)) {
            ration.followers.take(1, bytes);
            ration.commands.give(1, bytes);
            pool = ration.followers;
        }
    }

    /** Counts these bytes as held until the visit ends. */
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
        errand = null;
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
        ration.closeListing(this);
    }

    private void resume() {
        if (errand == Errand.LISTING) {
            ration.openListing(this);
        }
        takeTurn();
    }

    private void takeTurn() {
        if (errand != null) {
            Semaphore turns = errand.isCostly ? ration.costlyTurns : ration.quickTurns;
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
