package berth.schedule;

import static java.util.Objects.requireNonNullElse;

import berth.model.Demand;
import berth.model.Memory;
import berth.model.Partition;
import berth.model.Qos;
import berth.model.Refusal;
import berth.model.Request;
import berth.model.Resources;
import berth.model.ResourcesBuilder;
import berth.model.Site;
import berth.model.Text;
import berth.model.TimeLimit;
import java.util.function.Consumer;

/** Fills in what a request leaves unsaid, for one partition. */
final class Defaults {
    private Defaults() {}

    static Demand fill(Request request, Access access, Partition partition, Site site, Consumer<String> notes) {
        Resources asked = request.resources().resolved();
        ResourcesBuilder filled = asked.with().exclusive(asked.exclusive() || partition.exclusive());
        boolean hasGpus = asked.gpusOn(1) > 0;
        if (!hasGpus) {
            filled.cpusPerGpu(null).memoryPerGpu(null);
        } else if (asked.cpusPerGpu() == null && asked.cpusPerTask() == null) {
            filled.cpusPerGpu(partition.defaultCpusPerGpu());
        }
        if (Memory.NONE.equals(asked.memoryPerGpu())) {
            filled.memoryPerGpu(null).memoryPerNode(Memory.NONE);
        }
        if (hasGpus && !asked.namesMemory()) {
            filled.memoryPerGpu(partition.defaultMemoryPerGpu());
        }
        if (asked.nodes() != null && partition.maxNodes() != null) {
            filled.nodes(new Resources.NodeCount(
                    asked.nodes().least(),
                    Math.clamp(
                            partition.maxNodes(),
                            asked.nodes().least(),
                            asked.nodes().most())));
        }
        Resources resources = FairPart.give(filled.build(), site, notes);
        if (!resources.namesMemory()) {
            resources = resources.withMemoryPerCpu(
                    requireNonNullElse(partition.defaultMemoryPerCpu(), site.defaultMemoryPerCpu()));
        }
        return new Demand(
                partition.name(),
                access.account(),
                access.qos().name(),
                timeLimit(request, access.qos(), partition),
                resources,
                request.placement());
    }

    private static TimeLimit timeLimit(Request request, Qos qos, Partition partition) {
        TimeLimit most = partition.maxTime().atMost(qos.maxTime());
        if (request.timeLimit() == null) {
            return partition.defaultTime().atMost(most);
        }
        TimeLimit least = requireNonNullElse(request.leastTime(), request.timeLimit());
        if (least.exceeds(most)) {
            boolean byPartition = least.exceeds(partition.maxTime());
            throw new Refusal(
                    byPartition ? Refusal.Kind.TIME_LIMIT : Refusal.Kind.QOS_TIME_LIMIT,
                    "%s allows %s at most; use --time=%d or less"
                            .formatted(
                                    byPartition ? "partition " + partition.name() : "QOS " + qos.name(),
                                    Text.count((byPartition ? partition.maxTime() : most).minutes(), "minute"),
                                    most.minutes()));
        }
        return request.timeLimit().atMost(most);
    }
}
