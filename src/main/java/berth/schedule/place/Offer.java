package berth.schedule.place;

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
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The most that one node can give one job.
 *
 * @param position the node's place in the site's order
 * @param shared the device of which it would get shards
 */
record Offer(
        int position,
        Vacancy vacancy,
        UsableDevices choice,
        @Nullable Device shared,
        @Nullable NearCores nearCores,
        int tasks,
        int gpus) {
    /** Null if the node cannot take even the least part of the job. */
    static @Nullable Offer of(int position, Vacancy vacancy, Demand demand, Locality locality) {
        Resources wanted = demand.resources();
        if (vacancy.cores().isEmpty() || (wanted.exclusive() && !vacancy.isIdle())) {
            return null;
        }
        long cpus = allCpus(vacancy, wanted);
        if (wanted.memoryPerCpu() != null) {
            cpus = Math.min(
                    cpus, vacancy.memory().mebibytes() / wanted.memoryPerCpu().mebibytes());
        }
        UsableDevices choice = wanted.gpusOn(1) == 0 ? UsableDevices.NONE : UsableDevices.of(vacancy, demand);
        long gpus = choice.most(mostGpus(vacancy, wanted, cpus));
        NearCores nearCores = NearCores.of(demand, choice, vacancy, locality);
        Device shared = wanted.shards() == null ? null : toShare(vacancy.sharable(wanted.shards(), demand), nearCores);
        if (wanted.shards() != null && shared == null) {
            return null;
        }
        if (nearCores != null) {
            gpus = nearCores.mostGpus((int) gpus);
            cpus = Math.min(cpus, shared == null ? nearCores.cpusNear((int) gpus) : nearCores.cpusNear(shared));
        }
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
        return usable ? new Offer(position, vacancy, choice, shared, nearCores, (int) tasks, (int) gpus) : null;
    }

    /** What each of the job's nodes gets at least. */
    static int leastTasks(Resources wanted) {
        return wanted.tasks() == null ? (int) wanted.tasksOn(1) : 1;
    }

    static int leastGpus(Resources wanted) {
        return Math.max(wanted.gpusOnEachNode(), wanted.gpusInAll() == null ? 0 : 1);
    }

    /** A whole node comes with all its devices, whichever groups they form. */
    boolean gives(Demand demand, int taskCount, int gpuCount) {
        return demand.resources().exclusive()
                || gpuCount == 0
                || (nearCores == null ? choice.gives(gpuCount) : nearCores.reaches(taskCount, gpuCount));
    }

    /** Devices and cores in the vacancy's order. */
    Share takeFirst(Demand demand, int taskCount, int gpuCount) {
        Resources wanted = demand.resources();
        List<Device> devices = wanted.exclusive()
                ? vacancy.devices()
                : shared != null ? List.of(shared) : choice.first(gpuCount).orElseThrow();
        long cpus = wanted.exclusive() ? allCpus(vacancy, wanted) : demand.cpusFor(taskCount, gpuCount);
        return share(demand, taskCount, gpuCount, devices, vacancy.firstCpus(cpus, wanted.oneThreadPerCore()));
    }

    Share takeNearby(Demand demand, int taskCount, int gpuCount, Locality locality) {
        if (demand.resources().exclusive() || (vacancy.devices().isEmpty() && shared == null)) {
            return takeFirst(demand, taskCount, gpuCount);
        }
        CorePool cores = locality.cores(vacancy, demand);
        long cpus = demand.cpusFor(taskCount, gpuCount);
        List<Device> devices = gpuCount == 0
                ? Optional.ofNullable(shared).stream().toList()
                : locality.devices(this, gpuCount, cores, cpus);
        return share(demand, taskCount, gpuCount, devices, cores.take(devices, cpus));
    }

    private Share share(Demand demand, int taskCount, int gpuCount, List<Device> devices, List<Integer> cpus) {
        Gpus shards = demand.resources().exclusive() ? null : demand.resources().shards();
        return new Share(
                vacancy.node().name(),
                taskCount,
                cpus,
                memory(vacancy, demand, taskCount, gpuCount),
                devices.stream().sorted(Comparator.comparingInt(Device::index)).toList(),
                shards == null ? 0 : shards.count());
    }

    /** The first, unless the job can use only cores near it and another has more. */
    private static @Nullable Device toShare(List<Device> sharable, @Nullable NearCores nearCores) {
        return sharable.stream()
                .max(Comparator.comparingLong(device -> nearCores == null ? 0 : nearCores.cpusNear(device)))
                .orElse(null);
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
