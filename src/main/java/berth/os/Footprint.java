package berth.os;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a process and its descendants use, as /proc says now. The times and totals include children that have ended.
 *
 * @param peakKibibytes the sum of each live process's largest resident size
 */
public record Footprint(
        List<Long> pids,
        Duration cpu,
        long residentKibibytes,
        long peakKibibytes,
        long virtualKibibytes,
        long readBytes,
        long writtenBytes,
        long majorFaults) {
    private static final int MILLISECONDS_PER_TICK = 10;
    private static final List<Integer> CPU_FIELDS = List.of(11, 12, 13, 14);
    private static final List<Integer> MAJOR_FAULT_FIELDS = List.of(9, 10);

    public Footprint {
        pids = List.copyOf(pids);
    }

    /** For each of these processes that is still there. The machine's processes are listed only once. */
    public static Map<Long, Footprint> ofFamilies(List<Long> heads) {
        var stats = new HashMap<Long, List<String>>();
        var children = new HashMap<Long, List<Long>>();
        ProcessHandle.allProcesses().map(ProcessHandle::pid).forEach(pid -> {
            List<String> fields = Machine.THIS.processFields(pid.toString());
            if (!fields.isEmpty()) {
                stats.put(pid, fields);
                children.computeIfAbsent(Long.valueOf(fields.get(1)), _ -> new ArrayList<>())
                        .add(pid);
            }
        });
        var footprints = new HashMap<Long, Footprint>();
        for (Long head : heads.stream().filter(stats::containsKey).toList()) {
            var family = new ArrayList<>(List.of(head));
            for (int i = 0; i < family.size(); i++) {
                family.addAll(children.getOrDefault(family.get(i), List.of()));
            }
            footprints.put(
                    head,
                    of(
                            family,
                            family.stream()
                                    .map(pid -> stats.getOrDefault(pid, List.of()))
                                    .toList()));
        }
        return footprints;
    }

    private static Footprint of(List<Long> pids, List<List<String>> stats) {
        String tables = pids.stream()
                .flatMap(pid -> Stream.of("status", "io").map(name -> Path.of("/proc/" + pid, name)))
                .flatMap(file -> Disk.read(file).stream())
                .collect(joining("\n"));
        return new Footprint(
                pids,
                Duration.ofMillis(sum(stats, CPU_FIELDS) * MILLISECONDS_PER_TICK),
                sum(tables, "VmRSS"),
                sum(tables, "VmHWM"),
                sum(tables, "VmSize"),
                sum(tables, "rchar"),
                sum(tables, "wchar"),
                sum(stats, MAJOR_FAULT_FIELDS));
    }

    private static long sum(List<List<String>> stats, List<Integer> fields) {
        return stats.stream()
                .flatMap(stat -> fields.stream().map(stat::get))
                .mapToLong(Long::parseLong)
                .sum();
    }

    private static long sum(String tables, String key) {
        return Pattern.compile("(?m)^" + key + ":\\s*(\\d+)")
                .matcher(tables)
                .results()
                .mapToLong(line -> Long.parseLong(line.group(1)))
                .sum();
    }
}
