package berth.model;

import java.util.List;

/** A core is given to one job whole, with all its hardware threads. Slurm counts each thread as a CPU. */
public record Core(List<Integer> cpus) {
    public Core {
        cpus = List.copyOf(cpus);
        if (cpus.isEmpty()) {
            throw new IllegalArgumentException("a core has no CPU");
        }
    }

    /** Core by core. */
    public static List<Integer> cpusOf(List<Core> cores) {
        return cores.stream().flatMap(core -> core.cpus.stream()).toList();
    }

    public static int cpuCount(List<Core> cores) {
        int count = 0;
        for (Core core : cores) {
            count += core.cpus.size();
        }
        return count;
    }
}
