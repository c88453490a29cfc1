package berth.cluster;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** When to ask Slurm again: soon after something has happened, and ever less often while nothing does. */
public final class Pace {
    static final Duration SHORTEST = Duration.ofSeconds(1);
    static final Duration LONGEST = Duration.ofSeconds(30);

    private final BlockingQueue<Boolean> hurries = new LinkedBlockingQueue<>();
    private Duration pause = SHORTEST;

    /** From any thread: the pause that is under way, or else the next, ends after the shortest time. */
    void hurry() {
        hurries.add(true);
    }

    void rest() {
        sleep(SHORTEST);
        try {
            if (hurries.poll(pause.minus(SHORTEST).toMillis(), TimeUnit.MILLISECONDS) != null) {
                hurries.clear();
                pause = SHORTEST;
            }
            pause = after(pause);
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException("nothing interrupts this thread", interrupted);
        }
    }

    static void sleep(Duration time) {
        try {
            Thread.sleep(time);
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException("nothing interrupts this thread", interrupted);
        }
    }

    static Duration after(Duration pause) {
        return Collections.min(List.of(pause.plus(pause.dividedBy(2)), LONGEST));
    }
}
