package berth.os.proc;

import static java.util.stream.Collectors.joining;

import berth.os.Disk;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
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

    public Footprint {
        pids = List.copyOf(pids);
    }

    /** For each of these processes that is still there. The machine's processes are listed only once. */
    public static Map<Long, Footprint> ofFamilies(List<Long> heads) {
        Map<Long, List<ProcessStat>> children = ProcessHandle.allProcesses()
                .flatMap(process -> ProcessStat.of(process.pid()).stream())
                .collect(Collectors.groupingBy(ProcessStat::parent));
        var footprints = new HashMap<Long, Footprint>();
        for (long head : heads) {
            var family = new ArrayList<>(ProcessStat.of(head).stream().toList());
            for (int i = 0; i < family.size(); i++) {
                family.addAll(children.getOrDefault(family.get(i).pid(), List.of()));
            }
            if (!family.isEmpty()) {
                footprints.put(head, of(family));
            }
        }
        return footprints;
    }

    private static Footprint of(List<ProcessStat> family) {
        List<Long> pids = family.stream().map(ProcessStat::pid).toList();
        String tables = pids.stream()
                .flatMap(pid -> Stream.of("status", "io").map(name -> Path.of("/proc/" + pid, name)))
                .flatMap(file -> Disk.read(file).stream())
                .collect(joining("\n"));
        return new Footprint(
                pids,
                family.stream().map(ProcessStat::cpu).reduce(Duration.ZERO, Duration::plus),
                sum(tables, "VmRSS"),
                sum(tables, "VmHWM"),
                sum(tables, "VmSize"),
                sum(tables, "rchar"),
                sum(tables, "wchar"),
                family.stream().mapToLong(ProcessStat::majorFaults).sum());
    }

    private static long sum(String tables, String key) {
        return Pattern.compile("(?m)^" + key + ":\\s*(\\d+)")
                .matcher(tables)
                .results()
                .mapToLong(line -> Long.parseLong(line.group(1)))
                .sum();
    }
}
