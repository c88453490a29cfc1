package berth.embedded;

import java.time.Duration;

/**
 * Keeps a stream of submits quick when the queue or the site is large, by letting them share a pass of the scheduler.
 * Anything else that happens, and anyone who looks, gets a pass at once.
 */
final class Pace {
    /** Jobs and nodes together. Below this a pass costs less than a commit. */
    private static final int LARGE = 200;

    private static final int REST_PER_WORK = 20;
    private static final Duration LONGEST_REST = Duration.ofSeconds(1);

    private long restsUntil = System.nanoTime();
    private boolean urgent;

    void hurry() {
        urgent = true;
    }

    /** How long until the next pass may run. */
    Duration rest() {
        return Duration.ofNanos(urgent ? 0 : Math.max(0, restsUntil - System.nanoTime()));
    }

    void run(int size, Runnable pass) {
        long began = System.nanoTime();
        pass.run();
        long ended = System.nanoTime();
        restsUntil = ended + (size < LARGE ? 0 : Math.min(LONGEST_REST.toNanos(), (ended - began) * REST_PER_WORK));
        urgent = false;
    }
}
