package berth.model;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an {@code srun} wants of its job's nodes.
 *
 * @param resources where they name no GPUs it gets those that the job asked for, and a count of zero means none
 * @param required with {@link Order#AS_REQUIRED}, one mention for each task
 * @param skippedNodes how many of the job's first nodes it leaves alone
 * @param fillsCpus whether, unless its tasks are counted, it has as many as there are CPUs for
 */
@RecordBuilder
public record StepRequest(
        String key,
        String name,
        Claim claim,
        Resources resources,
        List<String> required,
        List<String> excluded,
        int skippedNodes,
        boolean fillsCpus,
        Dealing dealing,
        boolean overlaps,
        TimeLimit timeLimit)
        implements StepRequestBuilder.With {

    /** Each task is a process and some pipes on this one machine, however many nodes are simulated. */
    public static final int MOST_TASKS = 4096;

    /** How much it takes of each of its nodes. */
    public enum Claim {
        /** All of the job's CPUs. */
        WHOLE,
        /** Only the CPUs that its tasks need. */
        EXACT,
        /** All that the job has there, for an MPI launcher's daemon, whose children are the real ranks. */
        LAUNCHER,
        /** All that the job has on its first node, for salloc's shell. */
        SHELL
    }

    public enum Order {
        BLOCK,
        CYCLIC,
        AS_REQUIRED
    }

    /**
     * How its tasks are dealt to its nodes.
     *
     * @param hand how many tasks a node takes in each turn
     * @param pack whether to fill each node before the next, instead of spreading the tasks evenly
     * @param cpus how the tasks on a node take its CPUs; null if that was not said
     */
    public record Dealing(
            Order order, int hand, boolean pack, @Nullable CpuOrder cpus) {
        public static final Dealing BLOCKS = new Dealing(Order.BLOCK, 1, false, null);
    }

    public StepRequest {
        required = List.copyOf(required);
        excluded = List.copyOf(excluded);
    }

    /** One that asks for nothing in particular. */
    public static StepRequest of(String key, String name) {
        return new StepRequest(
                key,
                name,
                Claim.WHOLE,
                Resources.UNSAID,
                List.of(),
                List.of(),
                0,
                false,
                Dealing.BLOCKS,
                false,
                TimeLimit.UNLIMITED);
    }
}
