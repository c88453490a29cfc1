package berth.confine;

import static java.util.stream.Collectors.joining;

import berth.model.Memory;
import berth.os.DeviceFilters;
import berth.os.DeviceNumber;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one job may use, and how each version of cgroups is told so.
 *
 * @param cpus empty for all of its parent's
 * @param memory with no swap beyond it; null for any amount
 * @param processes with their threads
 */
record CgroupLimits(List<Integer> cpus, @Nullable Memory memory, int processes, Set<DeviceNumber> denied) {
    private static final String PROGRAM = "berth_job";

    /** For a job's cgroup, before it has any child. */
    void applyTo(Cgroup job) throws IOException {
        for (CgroupController controller : job.controllers()) {
            switch (controller) {
                case CPUSET -> limitCpus(job, cpus);
                case MEMORY -> limitMemory(job);
                case PIDS -> job.write("pids.max", processes);
                case DEVICES -> denyDevices(job);
            }
        }
        job.handDown(Set.of(CgroupController.MEMORY, CgroupController.PIDS));
    }

    /** The job's limits cover its steps. Some kernels count a refused fork where the limit is, so that is repeated. */
    void applyToStep(Cgroup step) throws IOException {
        if (step.has(CgroupController.CPUSET) && !step.unified()) {
            limitCpus(step, List.of());
        }
        if (step.has(CgroupController.PIDS)) {
            step.write("pids.max", processes);
        }
    }

    static String swapFile(Cgroup group) {
        return group.unified() ? "memory.swap.max" : "memory.memsw.limit_in_bytes";
    }

    /** As version 1 reads it. */
    static String rule(DeviceNumber device) {
        return "c " + device.major() + ":" + device.minor() + " rw";
    }

    private static void limitCpus(Cgroup group, List<Integer> cpus) throws IOException {
        String list = cpus.stream().map(String::valueOf).collect(joining(","));
        if (group.unified()) {
            group.write("cpuset.cpus", list);
            return;
        }
        // Version 1 starts with no CPU and no memory, and takes no process until it has both.
        group.write("cpuset.mems", group.read("../cpuset.mems").orElse(""));
        group.write("cpuset.cpus", cpus.isEmpty() ? group.read("../cpuset.cpus").orElse("") : list);
    }

    private void limitMemory(Cgroup job) throws IOException {
        if (!job.unified()) {
            // Before Linux 5.11 a limit need not cover the children.
            job.tryToWrite("memory.use_hierarchy", 1);
        }
        if (memory == null) {
            return;
        }
        long bytes = memory.bytes();
        job.write(job.unified() ? "memory.max" : "memory.limit_in_bytes", bytes);
        if (job.offers(swapFile(job))) {
            job.write(swapFile(job), job.unified() ? 0 : bytes);
        } else if (!job.unified()) {
            job.write("memory.swappiness", 0);
        }
    }

    private void denyDevices(Cgroup job) throws IOException {
        if (!job.unified()) {
            for (DeviceNumber device : denied) {
                job.write("devices.deny", rule(device));
            }
        } else if (!denied.isEmpty()) {
            try (var filters = new DeviceFilters(job.folder())) {
                filters.add(PROGRAM, denied, false);
            }
        }
    }
}
