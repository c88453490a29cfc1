package berth.cli.device;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/** Ticks at whole multiples of an interval from its start, so that the time spent between ticks adds no drift. */
public final class Ticker {
    private final long interval;
    private final LongSupplier nanoTime;
    private final LongConsumer sleep;
    private long due;

    public Ticker(Duration interval) {
        this(interval, System::nanoTime, LockSupport::parkNanos);
    }

    /** {@code sleep} may return early. */
    Ticker(Duration interval, LongSupplier nanoTime, LongConsumer sleep) {
        this.interval = interval.toNanos();
        this.nanoTime = nanoTime;
        this.sleep = sleep;
        this.due = nanoTime.getAsLong();
    }

    /** Waits for the next tick, and returns how many were missed. Those are not made up for. */
    public long await() {
        long missed = Math.max(0, nanoTime.getAsLong() - due - 1) / interval;
        due += (missed + 1) * interval;
        for (long left; (left = due - nanoTime.getAsLong()) > 0; ) {
            sleep.accept(left);
        }
        return missed;
    }
}
