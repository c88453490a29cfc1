package berth.schedule;

import static java.util.Objects.requireNonNullElse;

import berth.model.Breach;
import berth.model.Demand;
import berth.model.Memory;
import berth.model.Partition;
import berth.model.Quota;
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
                timeLimit(request, access, partition),
                resources,
                request.placement());
    }

    private static TimeLimit timeLimit(Request request, Access access, Partition partition) {
        TimeLimit most = access.longestTimeIn(partition);
        if (request.timeLimit() == null) {
            return partition.defaultTime().atMost(most);
        }
        TimeLimit least = requireNonNullElse(request.leastTime(), request.timeLimit());
        if (least.exceeds(most)) {
            String wayOut = " at most; use --time=" + most.minutes() + " or less";
            if (least.exceeds(partition.maxTime())) {
                throw new Refusal(
                        Refusal.Kind.TIME_LIMIT,
                        "partition " + partition.name() + " allows "
                                + Text.count(partition.maxTime().minutes(), "minute") + wayOut);
            }
            Quota quota = access.shortestTime().orElseThrow();
            throw new Refusal(
                    Refusal.Kind.QUOTA_TIME_LIMIT,
                    new Breach.Time(quota),
                    quota.allows(Text.count(most.minutes(), "minute")) + wayOut);
        }
        return request.timeLimit().atMost(most);
    }
}
