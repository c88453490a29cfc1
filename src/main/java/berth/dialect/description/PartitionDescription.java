package berth.dialect.description;

import berth.model.Memory;
import berth.model.Node;
import berth.model.Partition;
import berth.model.Site;
import berth.slurm.HostList;
import berth.slurm.Times;
import berth.slurm.Tres;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** The lines of {@code scontrol show partition}. */
public final class PartitionDescription {
    private PartitionDescription() {}

    public static List<String> lines(Partition partition, Site site) {
        List<Node> nodes = site.nodesOf(partition);
        Tres whole = Tres.ofNodes(nodes);
        Memory perCpu = partition.defaultMemoryPerCpu();
        return List.of(
                "PartitionName=" + partition.name(),
                "AllowGroups=ALL AllowAccounts=" + allowed(partition.accounts()) + " AllowQos="
                        + allowed(partition.qos()),
                "AllocNodes=ALL Default=" + (partition.isDefault() ? "YES" : "NO") + " QoS=N/A",
                "DefaultTime=%s DisableRootJobs=NO ExclusiveUser=NO GraceTime=%s Hidden=NO"
                        .formatted(
                                partition.defaultTime().equals(partition.maxTime())
                                        ? "NONE"
                                        : Times.limit(partition.defaultTime(), Times::full),
                                partition.grace().toSeconds()),
                "MaxNodes=%s MaxTime=%s MinNodes=0 LLN=NO MaxCPUsPerNode=UNLIMITED"
                        .formatted(
                                partition.maxNodes() == null ? "UNLIMITED" : partition.maxNodes(),
                                Times.limit(partition.maxTime(), Times::full)),
                "Nodes=" + HostList.fold(partition.nodes()),
                "PriorityJobFactor=%s PriorityTier=%s RootOnly=NO ReqResv=NO OverSubscribe=%s"
                        .formatted(partition.priority(), partition.tier(), partition.exclusive() ? "EXCLUSIVE" : "NO"),
                "OverTimeLimit=NONE PreemptMode=" + partition.preemption(),
                "State=%s TotalCPUs=%s TotalNodes=%s SelectTypeParameters=NONE"
                        .formatted(partition.up() ? "UP" : "DOWN", whole.cpus(), nodes.size()),
                "JobDefaults=" + jobDefaults(partition),
                (perCpu == null ? "DefMemPerNode=UNLIMITED" : "DefMemPerCPU=" + perCpu.mebibytes())
                        + " MaxMemPerNode=UNLIMITED",
                "TRES=" + whole.inQueue());
    }

    private static String allowed(List<String> names) {
        return names.isEmpty() ? "ALL" : String.join(",", names);
    }

    private static String jobDefaults(Partition partition) {
        var defaults = new StringJoiner(",").setEmptyValue("(null)");
        Optional.ofNullable(partition.defaultCpusPerGpu()).ifPresent(cpus -> defaults.add("DefCpuPerGPU=" + cpus));
        Optional.ofNullable(partition.defaultMemoryPerGpu())
                .ifPresent(memory -> defaults.add("DefMemPerGPU=" + memory.mebibytes()));
        return defaults.toString();
    }
}
