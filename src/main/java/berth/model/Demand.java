package berth.model;

import static java.util.Objects.requireNonNullElse;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request with one partition's defaults filled in: what the scheduler must find there.
 *
 * @param account null where the site has none and the job names none
 * @param resources {@linkplain Resources#resolved resolved}, and naming its memory in exactly one way
 */
@RecordBuilder
public record Demand(
        String partition,
        @Nullable String account,
        String qos,
        TimeLimit timeLimit,
        Resources resources,
        Placement placement)
        implements DemandBuilder.With {
    /** On one node that has this many of the job's tasks and GPUs. */
    public long cpusFor(long tasks, long gpus) {
        long forTasks = (resources.overcommit() ? 1 : tasks) * resources.cpusForEachTask();
        long forGpus = gpus * requireNonNullElse(resources.cpusPerGpu(), 0);
        return Math.max(requireNonNullElse(resources.cpusPerNode(), 0), Math.max(forTasks, forGpus));
    }

    /** Whether the device is of the kind that the job asks for. */
    public boolean accepts(Node node, Device device) {
        return device.isOfType(resources.gpuType())
                && (placement.constraint() == null || placement.constraint().isMetBy(node, device));
    }

    public int leastNodes() {
        return Math.max(resources.leastNodes(), placement.required().size());
    }

    public long leastCpus() {
        int nodes = leastNodes();
        return Math.max(nodes * cpusFor(1, 0), cpusFor(resources.tasksOn(nodes), leastGpus()));
    }

    /** Zero where the job wants whole nodes, whose size is not known until it has them. */
    public Memory leastMemory() {
        if (resources.memoryPerGpu() != null) {
            return resources.memoryPerGpu().times(leastGpus());
        }
        return resources.memoryPerCpu() != null
                ? resources.memoryPerCpu().times(leastCpus())
                : requireNonNullElse(resources.memoryPerNode(), Memory.NONE).times(leastNodes());
    }

    public long leastGpus() {
        return resources.gpusOn(leastNodes());
    }

    /** The nodes of its partition that would do for it, whatever their state. */
    public List<Node> suitableNodes(Site site) {
        boolean needsGpus = leastGpus() > 0 || resources.shards() != null;
        List<String> required = placement.required();
        return site.partition(partition).stream()
                .flatMap(own -> site.nodesOf(own).stream())
                .filter(node -> required.size() < leastNodes() || required.contains(node.name()))
                .filter(node -> placement.allows(node)
                        && (!needsGpus || node.devices().stream().anyMatch(device -> accepts(node, device))))
                .toList();
    }
}
