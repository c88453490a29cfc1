package berth.model;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How strictly jobs are to be held to what they were granted.
 *
 * @param maxProcesses of one job, with their threads; null for a number that goes with its CPUs
 * @param fence null if processes outside jobs may open any GPU
 * @param deviceRoot under which the devices' /dev and /proc lie
 */
public record Confinement(
        Cgroups cgroups,
        MemoryRule memory,
        @Nullable Integer maxProcesses,
        @Nullable Fence fence,
        Path deviceRoot) {
    /** A rehearsal's. */
    public static final Confinement NONE = new Confinement(Cgroups.NEVER, MemoryRule.NEVER, null, null, Path.of("/"));

    /** Under less, a shell may be killed before it has run anything. */
    private static final Memory LEAST_LIMIT = new Memory(32);

    /** When the service makes cgroups below its own. */
    public enum Cgroups {
        ALWAYS,
        /** Only if no other program is in its own. */
        DELEGATED,
        NEVER
    }

    /** Which jobs are ended for using more memory than they were granted. */
    public enum MemoryRule {
        ALWAYS,
        /** Those that said how much they need, and not those that got a default. */
        ASKED,
        NEVER
    }

    /**
     * Keeps processes outside jobs off the GPUs that are scheduled.
     *
     * @param openGpus the indices or ids of the GPUs that no job gets, and that are left to other processes
     * @param cgroups those of the other processes, from the top of the hierarchy
     */
    public record Fence(List<String> openGpus, List<String> cgroups) {
        public Fence {
            openGpus = List.copyOf(openGpus);
            cgroups = List.copyOf(cgroups);
        }

        public boolean leavesOpen(Device device) {
            return openGpus.stream().anyMatch(name -> names(name, device));
        }

        public static boolean names(String name, Device device) {
            return name.equals(device.id()) || name.equals(Integer.toString(device.index()));
        }
    }

    public boolean leavesOpen(Device device) {
        return fence != null && fence.leavesOpen(device);
    }

    /** Null if a running job may use any amount. */
    public @Nullable Memory memoryLimit(Job job) {
        boolean applies = switch (memory) {
            case ALWAYS -> true;
            case ASKED -> job.request().resources().namesMemory();
            case NEVER -> false;
        };
        Memory granted = job.allocation().orElseThrow().memory();
        if (!applies || granted.equals(Memory.NONE)) {
            return null;
        }
        return granted.exceeds(LEAST_LIMIT) ? granted : LEAST_LIMIT;
    }
}
