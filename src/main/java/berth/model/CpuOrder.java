package berth.model;

import org.jspecify.annotations.Nullable;

/**
 * The later levels of {@code --distribution}: the order in which the tasks on a node take its CPUs.
 *
 * @param cores null if it was not given
 */
public record CpuOrder(Turn sockets, @Nullable Turn cores) {
    /** Slurm's default. */
    public static final CpuOrder USUAL = new CpuOrder(Turn.CYCLIC, null);

    /** When the next socket, or core, has its turn. */
    public enum Turn {
        /** Only when this one is full. */
        BLOCK,
        /** After each task. */
        CYCLIC,
        /** After each CPU. */
        FCYCLIC
    }
}
