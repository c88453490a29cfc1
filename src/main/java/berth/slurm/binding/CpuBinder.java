package berth.slurm.binding;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import berth.model.Binding;
import berth.model.Core;
import berth.model.CpuOrder;
import berth.model.Device;
import berth.model.Share;
import berth.schedule.step.StepCores;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Chooses the CPUs of each of a step's tasks on one node. */
final class CpuBinder {
    private final Binding binding;
    private final CpuBinding given;
    private final StepCores cores;
    /** What the tasks take their CPUs from, before each is widened to a core, a socket or a domain. */
    private final StepCores pool;

    private final Share share;
    private final BindingRemarks remarks;
    private final int cpusEach;
    private final CpuBinding.Type type;

    CpuBinder(Binding binding, boolean bindsGpus, StepCores cores, Share share, BindingRemarks remarks) {
        this.binding = binding;
        this.given = CpuBinding.parse(binding.cpus());
        this.cores = cores;
        this.pool = binding.threads().countsCores() ? cores.firstThreads() : cores;
        this.share = share;
        this.remarks = remarks;
        this.cpusEach = Math.max(1, binding.cpusPerTask());
        this.type = given.type() == CpuBinding.Type.UNSAID ? implied(bindsGpus) : given.type();
    }

    /** Whether the tasks are to be bound, and nothing says to which CPUs. */
    boolean isFreeToChoose() {
        return binding.order() == null
                && EnumSet.of(
                                CpuBinding.Type.THREADS,
                                CpuBinding.Type.CORES,
                                CpuBinding.Type.SOCKETS,
                                CpuBinding.Type.LDOMS)
                        .contains(type);
    }

    /** Tasks that did not count their CPUs, or ask for one core or thread, divide all the step's. */
    List<List<Integer>> near(List<List<Device>> devicesByTask) {
        if (binding.cpusPerTask() > 0
                || given.type() == CpuBinding.Type.THREADS
                || given.type() == CpuBinding.Type.CORES) {
            return widened(pool.planner().take(devicesByTask, cpusEach));
        }
        return widened(
                share.tasks() == 1
                        ? List.of(pool.cpus())
                        : pool.planner().divide(devicesByTask).stream()
                                .map(Core::cpusOf)
                                .toList());
    }

    List<List<Integer>> asTold() {
        return switch (type) {
            case UNSAID, NONE -> Collections.nCopies(share.tasks(), share.cpus());
            case THREADS, CORES, SOCKETS, LDOMS -> widened(dealt());
            case RANK -> pool.deal(new CpuOrder(CpuOrder.Turn.BLOCK, null), share.tasks(), cpusEach, false);
            case RANK_LDOM -> {
                List<List<Integer>> domains = cpusOfEach(pool.byDomain().values());
                yield forEachTask(task -> domains.get(task % domains.size()));
            }
            case MAP_CPU, MASK_CPU -> {
                Set<Integer> own = Set.copyOf(share.cpus());
                yield forEachTask(
                        task -> listedCpus(requireNonNull(given.list()).of(task), own));
            }
            case MAP_LDOM, MASK_LDOM -> {
                SortedMap<Integer, List<Core>> domains = pool.byDomain();
                yield forEachTask(
                        task -> listedDomains(requireNonNull(given.list()).of(task), domains));
            }
        };
    }

    /** As on Slurm, tasks that are just as many as the step's CPUs, cores or sockets are bound without being asked. */
    private CpuBinding.Type implied(boolean bindsGpus) {
        if (binding.threads() != Binding.Threads.UNSAID) {
            return binding.threads() == Binding.Threads.TOGETHER ? CpuBinding.Type.CORES : CpuBinding.Type.THREADS;
        }
        int tasks = share.tasks();
        if (binding.cpusPerTask() > 0
                || binding.order() != null
                || bindsGpus
                || tasks == share.cpus().size()
                || tasks == cores.cores().size()) {
            return (long) tasks * cpusEach != share.cpus().size() && cores.hasWholeCoresFor(tasks, cpusEach)
                    ? CpuBinding.Type.CORES
                    : CpuBinding.Type.THREADS;
        }
        Collection<List<Core>> sockets = cores.bySocket().values();
        boolean alike = sockets.stream().map(List::size).distinct().count() == 1;
        return tasks == sockets.size() && alike ? CpuBinding.Type.SOCKETS : CpuBinding.Type.NONE;
    }

    private List<List<Integer>> dealt() {
        CpuOrder order = requireNonNullElse(binding.order(), CpuOrder.USUAL);
        return pool.deal(order, share.tasks(), cpusEach, type != CpuBinding.Type.THREADS && order.cores() == null);
    }

    private List<List<Integer>> widened(List<List<Integer>> taken) {
        if (type == CpuBinding.Type.THREADS) {
            return taken;
        }
        List<List<Integer>> units = type == CpuBinding.Type.CORES
                ? cores.cores().stream().map(Core::cpus).toList()
                : cpusOfEach((type == CpuBinding.Type.SOCKETS ? cores.bySocket() : cores.byDomain()).values());
        var unitOfCpu = new HashMap<Integer, Integer>();
        for (int unit = 0; unit < units.size(); unit++) {
            for (int cpu : units.get(unit)) {
                unitOfCpu.put(cpu, unit);
            }
        }
        return taken.stream()
                .map(cpus -> cpus.stream()
                        .map(cpu -> requireNonNull(unitOfCpu.get(cpu)))
                        .distinct()
                        .flatMap(unit -> units.get(unit).stream())
                        .toList())
                .toList();
    }

    private List<Integer> listedCpus(List<Integer> listed, Set<Integer> own) {
        return !listed.isEmpty() && own.containsAll(listed)
                ? listed
                : outside("name only those CPUs, or use --cpu-bind=cores");
    }

    private List<Integer> listedDomains(List<Integer> listed, SortedMap<Integer, List<Core>> own) {
        List<Integer> cpus = listed.stream()
                .flatMap(id -> Core.cpusOf(own.getOrDefault(id, List.of())).stream())
                .toList();
        return !cpus.isEmpty()
                ? cpus
                : outside("name only their NUMA nodes (%s), or use --cpu-bind=ldoms"
                        .formatted(own.keySet().stream().map(String::valueOf).collect(joining(","))));
    }

    private List<Integer> outside(String advice) {
        if (remarks.fault().isEmpty()) {
            remarks.refuse("CPU binding outside of job step allocation, allocated CPUs are: %s.\non %s, %s"
                    .formatted(TaskList.mask(share.cpus()), share.node(), advice));
        }
        return share.cpus();
    }

    private List<List<Integer>> forEachTask(IntFunction<List<Integer>> cpus) {
        return IntStream.range(0, share.tasks()).mapToObj(cpus).toList();
    }

    private static List<List<Integer>> cpusOfEach(Collection<List<Core>> groups) {
        return groups.stream().map(Core::cpusOf).toList();
    }
}
