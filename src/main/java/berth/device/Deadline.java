package berth.device;

import java.time.Duration;

/** A moment on the clock that never jumps. */
record Deadline(long nanos) {
    static Deadline now() {
        return new Deadline(System.nanoTime());
    }

    static Deadline in(Duration time) {
        return now().plus(time);
    }

    Deadline plus(Duration time) {
        return new Deadline(nanos + time.toNanos());
    }

    Deadline orSooner(Deadline other) {
        return other.nanos - nanos < 0 ? other : this;
    }

    Duration left() {
        return Duration.ofNanos(nanos - System.nanoTime());
    }

    boolean hasPassed() {
        return !left().isPositive();
    }
}
