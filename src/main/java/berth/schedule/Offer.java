package berth.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import berth.model.Demand;
import berth.model.Device;
import berth.model.Gpus;
import berth.model.Memory;
import berth.model.Resources;
import berth.model.Share;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The most that one node can give one job. {@code position} is the node's place in the site's order. */
record Offer(int position, Vacancy vacancy, Choice choice, int tasks, int gpus) {
    /** Null if the node cannot take even the least part of the job. */
    static @Nullable Offer of(int position, Vacancy vacancy, Demand demand) {
        Resources wanted = demand.resources();
        if (vacancy.cores().isEmpty()
                || (wanted.exclusive() && !vacancy.isIdle())
                || (wanted.shards() != null
                        && vacancy.deviceFor(wanted.shards(), demand).isEmpty())) {
            return null;
        }
        long cpus = allCpus(vacancy, wanted);
        if (wanted.memoryPerCpu() != null) {
            cpus = Math.min(
                    cpus, vacancy.memory().mebibytes() / wanted.memoryPerCpu().mebibytes());
        }
        Choice choice = wanted.gpusOn(1) == 0 ? Choice.NONE : Choice.of(vacancy, demand);
        long gpus = choice.most(mostGpus(vacancy, wanted, cpus));
        long tasks = wanted.overcommit() ? Integer.MAX_VALUE : cpus / wanted.cpusForEachTask();
        tasks = Math.min(tasks, requireNonNullElse(wanted.tasksPerNode(), Integer.MAX_VALUE));
        if (wanted.gpusPerTask() != null) {
            tasks = Math.min(tasks, gpus / wanted.gpusForEachTask());
        }
        if (wanted.tasksPerGpu() != null && wanted.gpusOn(1) > 0) {
            gpus = Math.min(gpus, tasks / wanted.tasksPerGpu());
            tasks = gpus * wanted.tasksPerGpu();
        }
        int leastTasks = leastTasks(wanted);
        int leastGpus = leastGpus(wanted);
        boolean usable = tasks >= leastTasks
                && gpus >= leastGpus
                && cpus >= demand.cpusFor(leastTasks, leastGpus)
                && !memory(vacancy, demand, leastTasks, leastGpus).exceeds(vacancy.memory());
        return usable ? new Offer(position, vacancy, choice, (int) tasks, (int) gpus) : null;
    }

    /** What each of the job's nodes gets at least. */
    static int leastTasks(Resources wanted) {
        return wanted.tasks() == null ? (int) wanted.tasksOn(1) : 1;
    }

    static int leastGpus(Resources wanted) {
        return Math.max(wanted.gpusOnEachNode(), wanted.gpusInAll() == null ? 0 : 1);
    }

    /** A whole node comes with all its devices, whichever groups they form. */
    boolean gives(Demand demand, int gpuCount) {
        return demand.resources().exclusive() || choice.gives(gpuCount);
    }

    Share take(Demand demand, int taskCount, int gpuCount) {
        Resources wanted = demand.resources();
        Gpus shards = wanted.exclusive() ? null : wanted.shards();
        List<Device> devices = shards != null
                ? List.of(vacancy.deviceFor(shards, demand).orElseThrow())
                : wanted.exclusive() ? vacancy.devices() : choice.take(gpuCount).orElseThrow();
        long cpus = wanted.exclusive() ? allCpus(vacancy, wanted) : demand.cpusFor(taskCount, gpuCount);
        return new Share(
                vacancy.node().name(),
                taskCount,
                vacancy.firstCpus(cpus, wanted.oneThreadPerCore()),
                memory(vacancy, demand, taskCount, gpuCount),
                devices.stream().sorted(Comparator.comparingInt(Device::index)).toList(),
                shards == null ? 0 : shards.count());
    }

    private static long allCpus(Vacancy vacancy, Resources wanted) {
        return wanted.oneThreadPerCore() ? vacancy.cores().size() : vacancy.cpuCount();
    }

    private static long mostGpus(Vacancy vacancy, Resources wanted, long cpus) {
        long gpus = vacancy.devices().size();
        if (wanted.gpusPerNode() != null) {
            gpus = Math.min(gpus, wanted.gpusOnEachNode());
        }
        if (wanted.cpusPerGpu() != null) {
            gpus = Math.min(gpus, cpus / wanted.cpusPerGpu());
        }
        if (wanted.memoryPerGpu() != null) {
            gpus = Math.min(
                    gpus, vacancy.memory().mebibytes() / wanted.memoryPerGpu().mebibytes());
        }
        return gpus;
    }

    /** A whole node's CPUs and GPUs each bring their memory, as far as it goes. */
    private static Memory memory(Vacancy vacancy, Demand demand, int tasks, int gpus) {
        Resources wanted = demand.resources();
        Memory all = vacancy.node().memory();
        if (wanted.memoryPerNode() != null) {
            return wanted.memoryPerNode().equals(Memory.NONE) ? all : wanted.memoryPerNode();
        }
        Memory perGpu = wanted.memoryPerGpu();
        Memory each = perGpu != null ? perGpu : requireNonNull(wanted.memoryPerCpu());
        if (!wanted.exclusive()) {
            return each.times(perGpu != null ? gpus : demand.cpusFor(tasks, gpus));
        }
        Memory forAll = each.times(perGpu != null ? vacancy.devices().size() : allCpus(vacancy, wanted));
        return forAll.exceeds(all) ? all : forAll;
    }
}
