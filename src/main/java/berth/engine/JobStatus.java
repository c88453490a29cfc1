package berth.engine;

import berth.model.JobState;
import berth.model.Memory;
import berth.model.Reason;
import berth.model.TimeLimit;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What any engine can tell of one job, or of the tasks of an array that wait together.
 *
 * @param name "12", "12_3" or "12_[4-9]"
 * @param requeuedAfter how its last run ended, if it was requeued and that is known
 * @param grant null until it starts
 * @param output null until it starts, and where the files were never opened or are not known
 * @param end null until its state is final
 */
@RecordBuilder
public record JobStatus(
        String name,
        JobState state,
        int restarts,
        @Nullable JobState requeuedAfter,
        @Nullable Reason reason,
        @Nullable Grant grant,
        @Nullable Output output,
        @Nullable End end)
        implements JobStatusBuilder.With {

    /**
     * What it holds, on all its nodes.
     *
     * @param indices of its GPUs, where they are known and on one node
     */
    public record Grant(
            String nodes,
            boolean simulated,
            long cpus,
            @Nullable Memory memory,
            long gpus,
            long shards,
            List<Integer> indices) {
        public Grant {
            indices = List.copyOf(indices);
        }
    }

    /** Absolute paths. A file that was last changed before {@code since} still holds another job's output. */
    public record Output(String out, String error, Instant since) {}

    /**
     * How it ended.
     *
     * @param usage null if nothing measured it
     * @param failure why its program did not run, or why nothing more is known
     */
    @RecordBuilder
    public record End(
            Exit exit,
            Duration elapsed,
            @Nullable TimeLimit limit,
            @Nullable Usage usage,
            @Nullable String failure,
            List<FailedStep> failedSteps)
            implements JobStatusEndBuilder.With {
        public End {
            failedSteps = List.copyOf(failedSteps);
        }
    }

    /** {@code signal} is what killed the program, or zero. */
    public record Exit(int code, int signal) {
        public static final Exit CLEAN = new Exit(0, 0);
    }

    /** If {@code sampled}, the peak is the largest task's at intervals, and not the largest process's exactly. */
    public record Usage(Duration cpu, @Nullable Long peakKibibytes, boolean sampled) {}

    public record FailedStep(String label, String name, Exit exit) {}
}
