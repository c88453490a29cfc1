package berth.schedule.step;

import berth.model.Core;
import berth.model.CpuOrder;
import berth.model.Device;
import berth.model.Node;
import berth.model.Topology;
import berth.pin.Planner;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Some of a node's cores, each with those of its threads that a step has or may take. */
public record StepCores(Topology topology, List<Core> cores) {
    public StepCores {
        cores = List.copyOf(cores);
    }

    /** The topology numbers the devices as they were when they were granted, whatever has come or gone since. */
    public static StepCores of(Node node, List<Integer> cpus, List<Device> devices) {
        var left = new LinkedHashSet<>(cpus);
        var cores = new ArrayList<Core>();
        for (Core core : node.cores()) {
            List<Integer> threads = core.cpus().stream().filter(left::contains).toList();
            if (!threads.isEmpty()) {
                cores.add(new Core(threads));
                threads.forEach(left::remove);
            }
        }
        left.forEach(unknown -> cores.add(new Core(List.of(unknown))));
        int slotCount =
                devices.stream().mapToInt(device -> device.index() + 1).max().orElse(0);
        var slots = new ArrayList<>(Collections.nCopies(slotCount, Topology.Slot.UNKNOWN));
        devices.forEach(device -> slots.set(device.index(), node.slotOf(device)));
        return new StepCores(node.topology().withSlots(slots), cores);
    }

    /** Core by core. */
    public List<Integer> cpus() {
        return Core.cpusOf(cores);
    }

    public Planner planner() {
        return new Planner(topology, cores);
    }

    /** For a step to which a CPU is a whole core. */
    public StepCores firstThreads() {
        return new StepCores(
                topology,
                cores.stream().map(core -> new Core(core.cpus().subList(0, 1))).toList());
    }

    /** By each socket's id. Where none is known, all are on socket 0. */
    public SortedMap<Integer, List<Core>> bySocket() {
        return grouped(topology.sockets(), Topology.Socket::id, Topology.Socket::cpus);
    }

    /** By each NUMA domain's id. Where none is known each socket is one, as on Slurm. */
    public SortedMap<Integer, List<Core>> byDomain() {
        return topology.domains().isEmpty()
                ? bySocket()
                : grouped(topology.domains(), Topology.Domain::id, Topology.Domain::cpus);
    }

    /** Whether each task can have so many CPUs without sharing a core. */
    public boolean hasWholeCoresFor(int tasks, int cpusEach) {
        int threads = cores.stream().mapToInt(core -> core.cpus().size()).min().orElse(1);
        return (long) tasks * Math.ceilDiv(cpusEach, threads) <= cores.size();
    }

    /**
     * The CPUs of each task, when they take so many in this order. They start over when all are taken.
     *
     * @param wholeCores whether a task keeps the others off the cores that it has begun
     */
    public List<List<Integer>> deal(CpuOrder order, int tasks, int cpusEach, boolean wholeCores) {
        int wanted = Math.min(cpusEach, Core.cpuCount(cores));
        Collection<List<Core>> sockets = bySocket().values();
        var dealt = new ArrayList<List<Integer>>();
        CpuWheel wheel = CpuWheel.of(sockets, order, wholeCores);
        while (dealt.size() < tasks) {
            var own = new LinkedHashSet<Integer>();
            wheel.beginTask(wanted);
            while (own.size() < wanted) {
                wheel = wheel.left() == 0 ? CpuWheel.of(sockets, order, wholeCores) : wheel;
                own.add(wheel.take());
            }
            wheel.endTask();
            dealt.add(List.copyOf(own));
        }
        return dealt;
    }

    /** All the CPUs of those cores that have any of these. */
    public List<Integer> wholeCores(Collection<Integer> some) {
        return Core.cpusOf(cores.stream()
                .filter(core -> !Collections.disjoint(some, core.cpus()))
                .toList());
    }

    /** For tasks that have not said which devices they use: neighbouring tasks get neighbouring ones, evenly. */
    public static List<List<Device>> evenly(List<Device> devices, int tasks) {
        return IntStream.range(0, tasks)
                .mapToObj(task -> {
                    int first = task * devices.size() / tasks;
                    return devices.subList(first, Math.max(first + 1, (task + 1) * devices.size() / tasks));
                })
                .toList();
    }

    private <T> SortedMap<Integer, List<Core>> grouped(
            List<T> groups, ToIntFunction<T> id, Function<T, List<Integer>> cpus) {
        var idByCpu = new HashMap<Integer, Integer>();
        groups.forEach(group -> cpus.apply(group).forEach(cpu -> idByCpu.putIfAbsent(cpu, id.applyAsInt(group))));
        return cores.stream()
                .collect(Collectors.groupingBy(
                        core -> idByCpu.getOrDefault(core.cpus().getFirst(), 0), TreeMap::new, Collectors.toList()));
    }
}
