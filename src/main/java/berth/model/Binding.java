package berth.model;

import org.jspecify.annotations.Nullable;

/**
 * How {@code srun} wants a step's CPUs, GPUs and memory divided among the tasks on each node.
 *
 * @param gpus as in {@code --gpu-bind}
 * @param cpus as in {@code --cpu-bind}; empty if it was not given
 * @param memory as in {@code --mem-bind}; empty if it was not given
 * @param cpusPerTask zero if they were not counted
 * @param order null if it was not given
 */
public record Binding(
        String gpus,
        String cpus,
        String memory,
        int cpusPerTask,
        Threads threads,
        @Nullable CpuOrder order) {
    /** What {@code --hint} and its like say of a core's hardware threads. */
    public enum Threads {
        UNSAID,
        /** Each is a CPU of its own. */
        SEPARATE,
        /** A CPU is a core with all of them. */
        TOGETHER,
        /** A CPU is a core, of which a task uses the first. */
        FIRST_ONLY;

        public boolean countsCores() {
            return this == TOGETHER || this == FIRST_ONLY;
        }
    }
}
