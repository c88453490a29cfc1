package berth.model;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a step ended.
 *
 * @param signal what killed its first process, or zero
 * @param usage null if nothing measured it
 * @param failure why its program did not run, or why nothing more is known
 */
public record Outcome(
        Cause cause,
        int exitCode,
        int signal,
        Instant at,
        @Nullable Usage usage,
        @Nullable String failure) {

    /** Shepherds write these names in their records. */
    public enum Cause {
        EXITED,
        CANCELLED,
        TIMED_OUT,
        NOT_LAUNCHED,
        /** It ended by itself, after the kernel had killed one of its processes for want of memory. */
        OUT_OF_MEMORY,
        /** The machine was shut down or lost power. */
        NODE_DOWN,
        /** Its shepherd was killed. */
        LOST
    }

    /** The peak is that of the largest single process. */
    public record Usage(Duration userCpu, Duration systemCpu, long peakKibibytes) {
        public Duration cpu() {
            return userCpu.plus(systemCpu);
        }

        public Usage plus(Usage other) {
            return new Usage(
                    userCpu.plus(other.userCpu),
                    systemCpu.plus(other.systemCpu),
                    Math.max(peakKibibytes, other.peakKibibytes));
        }
    }

    /** For an end that no shepherd saw. */
    public static Outcome unrecorded(Cause cause, Instant at, String failure) {
        return new Outcome(cause, 0, 0, at, null, failure);
    }

    Outcome withAt(Instant other) {
        return new Outcome(cause, exitCode, signal, other, usage, failure);
    }

    /** Whether it got as far as opening its output files. */
    public boolean ran() {
        return usage != null || cause == Cause.LOST;
    }

    /** The state of a job whose main step ended so. */
    public JobState jobState() {
        return switch (cause) {
            case EXITED -> exitCode == 0 && signal == 0 ? JobState.COMPLETED : JobState.FAILED;
            case CANCELLED -> JobState.CANCELLED;
            case TIMED_OUT -> JobState.TIMEOUT;
            case NOT_LAUNCHED -> JobState.FAILED;
            case OUT_OF_MEMORY -> JobState.OUT_OF_MEMORY;
            case NODE_DOWN, LOST -> JobState.NODE_FAIL;
        };
    }

    /** As a shell would report it, except that a step that never got to exit counts as failed. */
    public int shellStatus() {
        if (signal != 0) {
            return 128 + signal;
        }
        return exitCode == 0 && cause != Cause.EXITED ? 1 : exitCode;
    }
}
