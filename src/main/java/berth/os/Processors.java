package berth.os;

import berth.model.Core;
import berth.model.CpuLists;
import berth.model.Text;
import berth.model.Topology;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Cores, sockets and NUMA domains, from sysfs. A file is read for each core or socket, and not for each CPU. */
record Processors(Path root) {
    /** The cores that these CPUs belong to, without any other threads, and without CPUs that are offline. */
    List<Core> cores(List<Integer> cpus) {
        List<Integer> online = list("cpu/online").orElse(cpus);
        return grouped(cpus.stream().filter(Set.copyOf(online)::contains).toList(), "thread_siblings_list").stream()
                .map(Core::new)
                .toList();
    }

    Topology topology(Optional<List<Integer>> allowedMemory) {
        List<Integer> online = list("cpu/online").orElse(List.of());
        return new Topology(domains(Set.copyOf(online), allowedMemory), sockets(online), List.of());
    }

    private List<Topology.Domain> domains(Set<Integer> online, Optional<List<Integer>> allowedMemory) {
        List<Integer> ids = list("node/online").orElse(List.of());
        List<Integer> withMemory = list("node/has_memory").orElse(ids);
        return ids.stream()
                .map(id -> new Topology.Domain(
                        id,
                        list("node/node" + id + "/cpulist").orElse(List.of()).stream()
                                .filter(online::contains)
                                .toList(),
                        withMemory.contains(id) && allowedMemory.orElse(ids).contains(id),
                        distances(id, ids.size())))
                .toList();
    }

    private List<Integer> distances(int domain, int domains) {
        List<String> row = Text.words(read("node/node" + domain + "/distance").orElse(""), ' ');
        return row.size() == domains && row.stream().allMatch(distance -> distance.matches("\\d{1,4}"))
                ? row.stream().map(Integer::valueOf).toList()
                : List.of();
    }

    /** None if any CPU lacks its socket's id, as under some hypervisors. */
    private List<Topology.Socket> sockets(List<Integer> online) {
        var cpusById = new TreeMap<Integer, List<Integer>>();
        for (List<Integer> cpus : grouped(online, "core_siblings_list")) {
            String id = read(fileOf(cpus.getFirst(), "physical_package_id")).orElse("");
            if (!id.matches("\\d{1,9}")) {
                return List.of();
            }
            cpusById.computeIfAbsent(Integer.valueOf(id), _ -> new ArrayList<>())
                    .addAll(cpus);
        }
        return cpusById.entrySet().stream()
                .map(socket -> new Topology.Socket(socket.getKey(), socket.getValue()))
                .toList();
    }

    /** The CPUs, each together with those that this file of its lists. */
    private List<List<Integer>> grouped(List<Integer> cpus, String siblingsFile) {
        var left = new TreeSet<>(cpus);
        var groups = new ArrayList<List<Integer>>();
        while (!left.isEmpty()) {
            int first = left.removeFirst();
            var group = new ArrayList<>(List.of(first));
            for (int sibling : list(fileOf(first, siblingsFile)).orElse(List.of())) {
                if (left.remove(sibling)) {
                    group.add(sibling);
                }
            }
            groups.add(group);
        }
        return groups;
    }

    private static String fileOf(int cpu, String name) {
        return "cpu/cpu" + cpu + "/topology/" + name;
    }

    private Optional<List<Integer>> list(String file) {
        return read(file).flatMap(CpuLists::parse);
    }

    private Optional<String> read(String file) {
        return Disk.read(root.resolve("sys/devices/system/" + file));
    }
}
