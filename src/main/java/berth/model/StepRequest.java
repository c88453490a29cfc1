package berth.model;

import org.jspecify.annotations.Nullable;

/**
 * What an {@code srun} inside a job wants of the job's first node.
 *
 * @param cpus null for all of them
 * @param gpus null for all of them
 */
public record StepRequest(
        String key,
        String name,
        @Nullable Integer cpus,
        @Nullable Memory memory,
        @Nullable Gpus gpus,
        boolean overlaps,
        TimeLimit timeLimit) {}
