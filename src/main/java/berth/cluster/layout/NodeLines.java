package berth.cluster.layout;

import berth.slurm.HostList;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The NodeName lines for scontrol's nodes. Those that are alike share a line, so each kind is worked out once. */
final class NodeLines {
    private static final List<String> HARDWARE = List.of(
            "CPUEfctv",
            "CPUTot",
            "Sockets",
            "CoresPerSocket",
            "ThreadsPerCore",
            "RealMemory",
            "MemSpecLimit",
            "TmpDisk",
            "Weight",
            "AvailableFeatures",
            "Gres");

    private NodeLines() {}

    static List<Map<String, String>> of(List<Description> nodes) {
        var kinds = new LinkedHashMap<List<String>, List<Description>>();
        for (Description node : nodes) {
            var kind = new ArrayList<String>();
            for (String key : HARDWARE) {
                kind.add(node.text(key).orElse(""));
            }
            kinds.computeIfAbsent(kind, _ -> new ArrayList<>()).add(node);
        }
        return kinds.values().stream().map(NodeLines::line).toList();
    }

    private static Map<String, String> line(List<Description> alike) {
        Description node = alike.getFirst();
        var line = new LinkedHashMap<String, String>();
        line.put("NodeName", HostList.fold(alike.stream().map(Description::name).toList()));
        addProcessors(node, line);
        long memory = node.number("RealMemory").orElse(0L)
                - node.number("MemSpecLimit").orElse(0L);
        // Slurm's default of 1 means that the site does not count memory.
        if (memory > 1) {
            line.put("RealMemory", Long.toString(memory));
        }
        node.text("AvailableFeatures").ifPresent(features -> line.put("Features", features));
        Stream.of("TmpDisk", "Weight", "Gres").forEach(key -> node.text(key).ifPresent(value -> line.put(key, value)));
        return line;
    }

    /** Jobs cannot have the cores that are set aside for the system, and those may leave the sockets uneven. */
    private static void addProcessors(Description node, Map<String, String> line) {
        long all = node.number("CPUTot").orElse(1L);
        long cpus = node.number("CPUEfctv").filter(count -> count > 0).orElse(all);
        long sockets = Math.max(1, node.number("Sockets").orElse(1L));
        boolean countsCores = all == sockets * node.number("CoresPerSocket").orElse(1L);
        long threads =
                countsCores ? 1 : Math.max(1, node.number("ThreadsPerCore").orElse(1L));
        line.put("CPUs", Long.toString(cpus));
        line.put("Sockets", Long.toString(cpus % (sockets * threads) == 0 ? sockets : 1));
        line.put("ThreadsPerCore", Long.toString(threads));
    }
}
