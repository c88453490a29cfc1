package berth.device;

import java.util.Optional;

/** Follows an unsigned hardware counter, which wraps around at its width and restarts when its device is reset. */
public final class Counter {
    private final long mask;
    private boolean started;
    private long last;
    private long lastTime;
    private double total;

    public Counter(int bits) {
        mask = -1L >>> (Long.SIZE - bits);
    }

    /** How much it grew since the call before. That is unknown at the first call, and across a reset. */
    public Optional<Double> advance(long value) {
        long now = value & mask;
        long step = (now - last) & mask;
        // Only a short way over the top is a wrap-around. Any other fall is a reset.
        boolean known = started && (Long.compareUnsigned(now, last) >= 0 || Long.compareUnsigned(step, mask >>> 2) < 0);
        started = true;
        last = now;
        double growth = unsigned(known ? step : now);
        total += growth;
        return known ? Optional.of(growth) : Optional.empty();
    }

    /** Advances it, and gives its growth for each unit of {@code time}. Unknown too if no time has passed. */
    public Optional<Double> rate(long value, long time) {
        long elapsed = time - lastTime;
        lastTime = time;
        return advance(value).filter(_ -> elapsed > 0).map(growth -> growth / elapsed);
    }

    /** What it would show had it never wrapped around or been reset. */
    public double total() {
        return total;
    }

    private static double unsigned(long value) {
        return value >= 0 ? value : (value >>> 1) * 2.0;
    }
}
