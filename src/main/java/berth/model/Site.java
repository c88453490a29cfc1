package berth.model;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The machines that a target schedules.
 *
 * @param simulated whether a site file describes the nodes; otherwise they are real
 * @param killWait how long a job has between TERM and KILL
 * @param notes what discovery had to leave out, why, and what to do instead
 * @param gpuModels by type, what its simulated GPUs are called
 * @param modulePaths the absolute folders of the modules that every node has, and the login shell too
 * @param slurm the real Slurm that runs the site, or ran the one that it is a snapshot of; null for berth's own
 */
@RecordBuilder
public record Site(
        String name,
        boolean simulated,
        List<Node> nodes,
        List<Partition> partitions,
        Memory defaultMemoryPerCpu,
        Duration killWait,
        Policy policy,
        List<String> notes,
        Map<String, String> gpuModels,
        List<String> modulePaths,
        List<Variable> variables,
        Backdrop backdrop,
        @Nullable Installation slurm)
        implements SiteBuilder.With {
    public Site {
        nodes = List.copyOf(nodes);
        partitions = List.copyOf(partitions);
        notes = List.copyOf(notes);
        gpuModels = Map.copyOf(gpuModels);
        modulePaths = List.copyOf(modulePaths);
        variables = List.copyOf(variables);
        if (partitions.stream().filter(Partition::isDefault).count() != 1) {
            throw new IllegalArgumentException("a site has exactly one default partition");
        }
    }

    /** With nothing but its nodes and rules. */
    public Site(
            String name,
            boolean simulated,
            List<Node> nodes,
            List<Partition> partitions,
            Memory defaultMemoryPerCpu,
            Duration killWait,
            Policy policy,
            List<String> notes) {
        this(
                name,
                simulated,
                nodes,
                partitions,
                defaultMemoryPerCpu,
                killWait,
                policy,
                notes,
                Map.of(),
                List.of(),
                List.of(),
                Backdrop.NONE,
                null);
    }

    /** Whether its one node is this machine, as discovered. */
    public boolean isThisMachine() {
        return !simulated && slurm == null;
    }

    /** Whether a real Slurm judges its jobs, so that what berth makes of them is an estimate. */
    public boolean isRealCluster() {
        return !simulated && slurm != null;
    }

    /** In the order of MODULEPATH: the node's own come first, and so hide the site's. */
    public List<String> modulePathsOn(Node node) {
        return Stream.concat(node.modulePaths().stream(), modulePaths.stream())
                .distinct()
                .toList();
    }

    public Partition defaultPartition() {
        return partitions.stream().filter(Partition::isDefault).findFirst().orElseThrow();
    }

    /** Those that may be proposed to the user. */
    public List<Partition> openPartitions() {
        return partitions.stream()
                .filter(partition -> partition.entry() == Partition.Entry.OPEN)
                .toList();
    }

    public Optional<Partition> partition(String name) {
        for (Partition partition : partitions) {
            if (partition.name().equals(name)) {
                return Optional.of(partition);
            }
        }
        return Optional.empty();
    }

    /** The most that the partition, the QOS, the user's limits and the account's allow. */
    public TimeLimit longestTime(String user, Demand demand) {
        return policy.quotas(user, demand.account(), demand.qos()).stream()
                .map(quota -> quota.limits().maxTime())
                .reduce(
                        partition(demand.partition()).map(Partition::maxTime).orElse(TimeLimit.UNLIMITED),
                        TimeLimit::atMost);
    }

    /** The quotas that limit what the job may hold, and towards which that counts. */
    public List<Quota> capsOn(String user, Demand demand) {
        List<Quota> all = policy.quotas(user, demand.account(), demand.qos());
        return !all.isEmpty()
                        && partition(demand.partition())
                                .filter(Partition::beyondLimits)
                                .isPresent()
                ? all.stream().filter(quota -> !quota.scope().isAssociation()).toList()
                : all;
    }

    public List<Node> nodesOf(Partition partition) {
        if (partition.nodes().size() == nodes.size()) {
            return nodes;
        }
        Set<String> members = new HashSet<>(partition.nodes());
        return nodes.stream().filter(node -> members.contains(node.name())).toList();
    }

    /** The name that the site file gives a simulated device, or else its type. */
    public String modelOf(Device device) {
        return device.type() == null ? "GPU" : gpuModels.getOrDefault(device.type(), device.type());
    }

    public boolean hasDevices() {
        return nodes.stream().anyMatch(node -> !node.devices().isEmpty());
    }

    public boolean hasDevices(Partition partition) {
        return nodesOf(partition).stream().anyMatch(node -> !node.devices().isEmpty());
    }

    /** The partitions whose jobs may preempt this one's: those of a higher tier that share a node with it. */
    public List<Partition> preemptorsOf(Partition partition) {
        if (partition.preemption() == Partition.Preemption.OFF) {
            return List.of();
        }
        Set<String> own = Set.copyOf(partition.nodes());
        return partitions.stream()
                .filter(other -> other.tier() > partition.tier()
                        && other.nodes().stream().anyMatch(own::contains))
                .toList();
    }
}
