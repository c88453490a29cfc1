package berth.model;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job as its owner asked for it.
 *
 * @param partitions it runs in whichever can start it first; empty for the default
 * @param leastTime with this, a time limit that is too long for a partition is cut, and not refused
 * @param array null once it is queued, when {@link Job#array} takes over
 * @param command the script or program with its arguments, only for showing
 * @param streams only for a batch job; the others have their command's
 * @param firstStep what the {@code srun} that holds the job runs in it
 * @param commandLine the command that submitted it, only for showing
 */
@RecordBuilder
public record Request(
        Kind kind,
        String name,
        @Nullable String comment,
        @Nullable String wckey,
        List<String> partitions,
        @Nullable TimeLimit timeLimit,
        @Nullable TimeLimit leastTime,
        Resources resources,
        Placement placement,
        Queueing queueing,
        @Nullable Array array,
        String folder,
        @Nullable String command,
        @Nullable Streams streams,
        @Nullable StepRequest firstStep,
        @Nullable Warning warning,
        @Nullable Mail mail,
        boolean requeue,
        @Nullable String commandLine)
        implements RequestBuilder.With {
    /** The command that makes such a job. */
    public enum Kind {
        SBATCH,
        SRUN,
        SALLOC
    }

    /** Patterns for file names, such as "slurm-%j.out", relative to the job's folder. */
    public record Streams(String input, String output, String error, boolean append) {}

    /** {@code throttle} is how many tasks may run at once, or zero for any number. */
    public record Array(Indices indices, int throttle) {}

    /** A signal before the time limit or a preemption: for the steps, or else for the batch shell alone. */
    public record Warning(int signal, Duration before, boolean toBatchShell) {}

    public Request {
        partitions = List.copyOf(partitions);
    }

    /** One that asks for nothing in particular. */
    public static Request of(Kind kind, String name, String folder) {
        return RequestBuilder.builder()
                .kind(kind)
                .name(name)
                .folder(folder)
                .partitions(List.of())
                .resources(Resources.UNSAID)
                .placement(Placement.ANYWHERE)
                .queueing(Queueing.PLAIN)
                .requeue(true)
                .build();
    }

    public boolean batch() {
        return kind == Kind.SBATCH;
    }
}
