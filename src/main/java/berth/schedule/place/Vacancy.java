package berth.schedule.place;

import berth.model.Core;
import berth.model.Demand;
import berth.model.Device;
import berth.model.Gpus;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Share;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/**
 * What is free on one node. Cores and devices are in the order in which they should be taken.
 *
 * @param devices those that nobody holds any part of
 * @param shardsHeld for each device that is being shared
 */
public record Vacancy(
        Node node,
        List<Core> cores,
        int cpuCount,
        Memory memory,
        List<Device> devices,
        Map<Device, Integer> shardsHeld) {
    public static Vacancy idle(Node node) {
        return new Vacancy(node, node.cores(), node.cpuCount(), node.memory(), node.devices(), Map.of());
    }

    public Vacancy minus(List<Share> shares) {
        if (shares.isEmpty()) {
            return this;
        }
        var heldCpus = new BitSet();
        var free = new ArrayList<>(devices);
        var shared = new LinkedHashMap<>(shardsHeld);
        Memory left = memory;
        for (Share share : shares) {
            share.cpus().forEach(heldCpus::set);
            left = left.minus(share.memory());
            for (Device held : share.devices()) {
                Predicate<Device> same = device -> device.id().equals(held.id());
                if (share.shards() == 0) {
                    shared.keySet().removeIf(same);
                } else {
                    Stream.concat(free.stream(), shared.keySet().stream())
                            .filter(same)
                            .findFirst()
                            .ifPresent(device -> shared.merge(device, share.shards(), Integer::sum));
                }
                free.removeIf(same);
            }
        }
        var freeCores = new ArrayList<Core>(cores.size());
        for (Core core : cores) {
            if (!heldCpus.get(core.cpus().getFirst())) {
                freeCores.add(core);
            }
        }
        return new Vacancy(node, freeCores, Core.cpuCount(freeCores), left, free, shared);
    }

    public Vacancy withMemory(Memory other) {
        return new Vacancy(node, cores, cpuCount, other, devices, shardsHeld);
    }

    /** With no GPU but these, of those that are being shared. */
    public Vacancy sharingOnly(Set<String> ids) {
        var shared = new LinkedHashMap<>(shardsHeld);
        shared.keySet().removeIf(device -> !ids.contains(device.id()));
        return new Vacancy(node, cores, cpuCount, memory, List.of(), shared);
    }

    /** The same, with what is also free in {@code other} to be taken first, or else last. */
    public Vacancy ordered(Vacancy other, boolean first) {
        Set<Core> otherCores = Set.copyOf(other.cores);
        return new Vacancy(
                node,
                cores.stream()
                        .sorted(Comparator.comparing(core -> otherCores.contains(core) != first))
                        .toList(),
                cpuCount,
                memory,
                devices.stream()
                        .sorted(Comparator.comparing(device -> other.devices.contains(device) != first))
                        .toList(),
                shardsHeld);
    }

    boolean isIdle() {
        return cores.size() == node.cores().size()
                && devices.size() == node.devices().size();
    }

    /** The devices that have this many shards left: the least shared first, so that sharers spread evenly. */
    List<Device> sharable(Gpus shards, Demand demand) {
        ToIntFunction<Device> held = device -> shardsHeld.getOrDefault(device, 0);
        return Stream.concat(devices.stream(), shardsHeld.keySet().stream())
                .filter(device ->
                        demand.accepts(node, device) && held.applyAsInt(device) + shards.count() <= node.shardsPerGpu())
                .sorted(Comparator.comparingInt(held).thenComparingInt(Device::index))
                .toList();
    }

    /** The CPUs of the first free cores that have this many between them, or else of this many cores. */
    List<Integer> firstCpus(long count, boolean countsCores) {
        var cpus = new ArrayList<Integer>();
        for (int taken = 0; (countsCores ? taken : cpus.size()) < count; taken++) {
            cpus.addAll(cores.get(taken).cpus());
        }

        return cpus;
    }
}
