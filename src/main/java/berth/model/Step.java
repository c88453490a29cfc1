package berth.model;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One program run in a job: its batch script, or an {@code srun}.
 *
 * @param key as in {@link Origin}
 * @param overlaps whether it leaves its share free for other steps
 * @param outcome null while it runs
 */
public record Step(
        int number,
        String key,
        String name,
        Share share,
        boolean overlaps,
        TimeLimit timeLimit,
        Instant started,
        @Nullable Outcome outcome) {

    /** The number of a batch script's step. */
    public static final int BATCH = -1;

    /** The step that a job starts with, and whose end ends it. */
    static Step main(Job job, Job.Run run) {
        boolean batch = job.request().batch();
        return new Step(
                batch ? BATCH : 0,
                job.origin().key(),
                batch ? "batch" : job.request().name(),
                run.allocation().first(),
                batch,
                run.demand().timeLimit(),
                run.started(),
                null);
    }

    /** What follows the dot in "12.batch" or "12.0". */
    public String label() {
        return number == BATCH ? "batch" : Integer.toString(number);
    }

    public boolean running() {
        return outcome == null;
    }

    public Step endedWith(Outcome end) {
        return new Step(number, key, name, share, overlaps, timeLimit, started, end);
    }

    public Duration elapsed(Instant now) {
        return Collections.max(List.of(Duration.ZERO, Duration.between(started, outcome == null ? now : outcome.at())));
    }
}
