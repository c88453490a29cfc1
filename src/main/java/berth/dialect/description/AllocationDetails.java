package berth.dialect.description;

import static java.util.stream.Collectors.joining;

import berth.model.Allocation;
import berth.model.CpuLists;
import berth.model.Device;
import berth.model.Share;
import berth.slurm.GpuText;
import berth.slurm.HostList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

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
                                CpuLists.format(share.cpus()),
                                share.memory().mebibytes(),
                                gres(List.of(share), devices -> "(IDX:" + GpuText.ranges(devices) + ")")))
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
        List<Device> devices =
                shares.stream().flatMap(share -> share.devices().stream()).toList();
        return GpuText.byKind(devices).entrySet().stream()
                .map(kind -> kind.getKey() + ":" + kind.getValue().size() + suffix.apply(kind.getValue()))
                .collect(joining(","));
    }
}
