package berth.pin;

import static java.util.Objects.requireNonNull;

import berth.model.Core;
import berth.model.Device;
import berth.pin.Nearness.Group;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Lets each rank take a given number of CPUs: near ones before far ones, and any free core before a shared one. */
final class CpuTaker {
    private record Taker(List<Device> devices, Set<Integer> cpus) {}

    private final Nearness nearness;
    private final List<Group> groups;
    private final int cpuCount;
    private final Set<Integer> taken = new HashSet<>();

    CpuTaker(Nearness nearness, List<Core> cores) {
        this.nearness = nearness;
        this.groups = nearness.groups(cores);
        this.cpuCount = Core.cpuCount(cores);
    }

    List<List<Integer>> take(List<List<Device>> devicesByRank, int cpusEach) {
        int wanted = Math.min(cpusEach, cpuCount);
        List<Taker> takers = devicesByRank.stream()
                .map(devices -> new Taker(devices, new LinkedHashSet<>()))
                .toList();
        var byDevices = new HashMap<List<Device>, SortedMap<Integer, List<Core>>>();
        devicesByRank.forEach(devices -> byDevices.computeIfAbsent(devices, this::byDistance));
        List<Integer> reaches = byDevices.values().stream()
                .flatMap(near -> near.keySet().stream())
                .distinct()
                .sorted()
                .toList();
        // In each round every CPU can be taken once more. All ranks take near cores before any takes a far one.
        while (takers.stream().anyMatch(taker -> taker.cpus.size() < wanted)) {
            taken.clear();
            for (boolean freeCoresOnly : List.of(true, false)) {
                for (int reach : reaches) {
                    for (Taker taker : takers) {
                        List<Core> near =
                                requireNonNull(byDevices.get(taker.devices)).getOrDefault(reach, List.of());
                        take(taker.cpus, wanted, near, freeCoresOnly);
                    }
                }
            }
        }
        return takers.stream().map(taker -> List.copyOf(taker.cpus)).toList();
    }

    private void take(Set<Integer> own, int wanted, List<Core> cores, boolean freeCoresOnly) {
        for (Core core : cores) {
            if (own.size() == wanted || taken.size() == cpuCount) {
                return;
            }
            if (!freeCoresOnly || Collections.disjoint(taken, core.cpus())) {
                for (int cpu : core.cpus()) {
                    if (own.size() < wanted && !own.contains(cpu) && taken.add(cpu)) {
                        own.add(cpu);
                    }
                }
            }
        }
    }

    private SortedMap<Integer, List<Core>> byDistance(List<Device> devices) {
        var cores = new TreeMap<Integer, List<Core>>();
        for (Group group : groups) {
            cores.computeIfAbsent(nearness.distance(devices, group), _ -> new ArrayList<>())
                    .addAll(group.cores());
        }
        return cores;
    }
}
