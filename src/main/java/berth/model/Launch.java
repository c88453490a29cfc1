package berth.model;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How {@code srun} wants its tasks started and ended.
 *
 * @param commands one for each task; empty if all run the program's arguments
 * @param binding null if each task has all that the step has on its node
 * @param terminal whether the first task has one of its own
 * @param firstExitSeconds how long the others may run on after the first task has exited; zero for ever
 * @param keepsJobsCounts whether SLURM_NTASKS and the like go on describing the job, and not the step
 */
@RecordBuilder
public record Launch(
        List<List<String>> commands,
        @Nullable Binding binding,
        boolean terminal,
        boolean endsOnBadExit,
        int firstExitSeconds,
        boolean endsOnFirstInterrupt,
        boolean keepsJobsCounts,
        Pmi pmi)
        implements LaunchBuilder.With {
    public static final Launch PLAIN = new Launch(List.of(), null, false, false, 0, false, false, Pmi.NEVER);

    /** Whether the tasks get a server through which MPI ranks find each other. */
    public enum Pmi {
        NEVER,
        FOR_SEVERAL,
        ALWAYS
    }

    public Launch {
        commands = List.copyOf(commands);
    }
}
