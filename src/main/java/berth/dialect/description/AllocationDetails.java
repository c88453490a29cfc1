package berth.dialect.description;

import static java.util.stream.Collectors.joining;

import berth.model.Allocation;
import berth.model.Device;
import berth.model.Share;
import berth.slurm.HostList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code scontrol --details} adds to a job: its CPUs, memory and GPUs on each node. */
final class AllocationDetails {
    private AllocationDetails() {}

    /** Neighbours that hold the same share a line. */
    static List<String> lines(Allocation allocation) {
        var lines = new ArrayList<String>();
        List<Share> shares = allocation.shares();
        String gres = gres(shares, _ -> "");
        lines.add("JOB_GRES=" + (gres.isEmpty() ? "(null)" : gres));
        List<String> holdings = shares.stream()
                .map(share -> " CPU_IDs=%s Mem=%s GRES=%s"
                        .formatted(
                                ranges(share.cpus().stream()),
                                share.memory().mebibytes(),
                                gres(
                                        List.of(share),
                                        devices -> "(IDX:"
                                                + ranges(devices.stream().map(Device::index)) + ")")))
                .toList();
        for (int start = 0, end; start < shares.size(); start = end) {
            end = start + 1;
            while (end < shares.size() && holdings.get(end).equals(holdings.get(start))) {
                end++;
            }
            lines.add("  Nodes=" + HostList.fold(allocation.nodes().subList(start, end)) + holdings.get(start));
        }
        return lines;
    }

    private static String gres(List<Share> shares, Function<List<Device>, String> suffix) {
        int shards = shares.stream().mapToInt(Share::shards).sum();
        if (shards > 0) {
            return "shard:" + shards;
        }
        Map<String, List<Device>> byKind = shares.stream()
                .flatMap(share -> share.devices().stream())
                .collect(Collectors.groupingBy(
                        device -> device.type() == null ? "gpu" : "gpu:" + device.type(),
                        LinkedHashMap::new,
                        Collectors.toList()));
        return byKind.entrySet().stream()
                .map(kind -> kind.getKey() + ":" + kind.getValue().size() + suffix.apply(kind.getValue()))
                .collect(joining(","));
    }

    private static String ranges(Stream<Integer> numbers) {
        var members = new BitSet();
        numbers.forEach(members::set);
        var runs = new StringJoiner(",");
        for (int first = members.nextSetBit(0), end; first >= 0; first = members.nextSetBit(end)) {
            end = members.nextClearBit(first);
            runs.add(end == first + 1 ? Integer.toString(first) : first + "-" + (end - 1));
        }
        return runs.toString();
    }
}
