package berth.metrics;

import static berth.metrics.Samples.labels;
import static java.util.Objects.requireNonNullElse;

import berth.engine.NodeList;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.List;

/** What is free on each node. */
final class NodeMetrics {
    private static final Family INFO = new Family("node_info", "Always 1. The state is as sinfo spells it.");
    private static final Family GPUS = new Family("node_gpus", "GPUs that are free, held by jobs, or unavailable.");
    private static final Family IDLE_CPUS = new Family("node_idle_cpus", "CPUs that no job holds.");
    private static final Family IDLE_MEMORY = new Family("node_idle_memory_bytes", "Memory that no job holds.");

    private NodeMetrics() {}

    static void add(NodeList.Entry node, Samples samples) {
        Labels place = labels("node", node.name());
        samples.add(INFO, place.merge(labels("state", node.state())), 1);
        if (node.idleCpus() != null) {
            samples.add(IDLE_CPUS, place, node.idleCpus());
        }
        if (node.idleMemory() != null) {
            samples.add(IDLE_MEMORY, place, (double) node.idleMemory().bytes());
        }
        for (NodeList.Gpu gpu : node.gpus()) {
            Labels kind =
                    place.merge(labels("type", requireNonNullElse(gpu.device().type(), "")));
            for (String use : List.of("free", "held", "unavailable")) {
                samples.add(GPUS, kind.add("use", use), use.equals(useOf(gpu, node)) ? 1 : 0);
            }
        }
    }

    private static String useOf(NodeList.Gpu gpu, NodeList.Entry node) {
        return switch (gpu.use()) {
            case HELD, SHARED -> "held";
            case IDLE, DRAINED, FAULTY, OCCUPIED -> node.isFree(gpu) ? "free" : "unavailable";
        };
    }
}
