package berth.embedded;

import static java.util.Objects.requireNonNull;

import berth.model.Job;
import berth.schedule.Controller;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps running jobs true to how long they have run when the time of day is set, or the machine wakes from sleep. Each
 * run is anchored to the steady clock, on which shepherds keep their limits. After a jump its times of day are moved by
 * as much, so its elapsed time, its charge and its expected end stay right.
 */
public final class Timekeeper {
    /** A smaller difference may be no more than the time between reading the two clocks. */
    private static final Duration LEAST_JUMP = Duration.ofSeconds(1);

    private final Controller controller;
    private final String boot;

    /** The time of day at which the steady clock read zero, as of the last jump. */
    private @Nullable Instant zero;

    Timekeeper(Controller controller, String boot) {
        this.controller = controller;
        this.boot = boot;
    }

    /** Call at the start of each turn. */
    void follow(Instant now) {
        Instant latest = timeOfDay(0);
        if (zero != null && jumpBetween(zero, latest).isZero()) {
            return;
        }
        zero = latest;
        for (Job job : List.copyOf(controller.holding())) {
            Job.Run run = requireNonNull(job.run());
            Duration jump = run.boot().equals(boot) ? jumpSince(run) : Duration.ZERO;
            if (!jump.isZero()) {
                controller.put(job.movedBy(jump), now);
            }
        }
    }

    /** For the runs that start now. It is rounded up, so that none is ended a millisecond early. */
    static Job.Anchor anchor(Instant now) {
        return new Job.Anchor(now, steadyMillis() + 1);
    }

    /** How far the time of day has jumped since the run's times were last put right. */
    public static Duration jumpSince(Job.Run run) {
        Job.Anchor anchor = run.anchor();
        return anchor == null ? Duration.ZERO : jumpBetween(run.started(), timeOfDay(anchor.steadyMillis()));
    }

    /** A moment of this boot, of which both clocks' readings are known, by the time of day as it now stands. */
    public static Instant corrected(Instant then, long steadyMillis) {
        return then.plus(jumpBetween(then, timeOfDay(steadyMillis)));
    }

    private static Instant timeOfDay(long steadyMillis) {
        return Instant.ofEpochMilli(System.currentTimeMillis() - steadyMillis() + steadyMillis);
    }

    /** CLOCK_MONOTONIC, which all of a boot's processes share. */
    private static long steadyMillis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }

    private static Duration jumpBetween(Instant before, Instant after) {
        Duration difference = Duration.between(before, after);
        return difference.abs().compareTo(LEAST_JUMP) < 0 ? Duration.ZERO : difference;
    }
}
