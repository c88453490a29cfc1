package berth.view.gpus;

import berth.engine.NodeList;
import berth.model.Memory;
import berth.model.Text;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@code berth gpus --json} prints. {@code nodes} is null with {@code --summary}. */
public record GpusJson(
        Instant taken, boolean simulated, @Nullable List<NodeJson> nodes, List<ModelJson> models) {
    record NodeJson(
            String name,
            String state,
            @Nullable String closedBecause,
            List<String> partitions,
            List<String> features,
            @Nullable Integer idleCpus,
            @Nullable Long idleMemoryBytes,
            int freeGpus,
            List<GpuJson> gpus) {}

    record GpuJson(
            @Nullable Integer index,
            String maker,
            @Nullable String type,
            @Nullable Long memoryBytes,
            int tiles,
            String use,
            boolean free,
            @Nullable Integer idleShards) {}

    record ModelJson(
            String maker,
            String model,
            @Nullable String type,
            @Nullable Long memoryBytes,
            int nodes,
            int gpus,
            int free,
            int held,
            int unavailable,
            int mostFreeOnOneNode,
            List<String> partitions) {}

    public static GpusJson of(NodeList all, @Nullable List<NodeList.Entry> nodes, List<GpuModel> models) {
        return new GpusJson(
                all.taken(),
                all.simulated(),
                nodes == null ? null : nodes.stream().map(GpusJson::node).toList(),
                models.stream().map(GpusJson::model).toList());
    }

    private static NodeJson node(NodeList.Entry node) {
        return new NodeJson(
                node.name(),
                node.state(),
                node.closed().orElse(null),
                node.partitions().stream().map(NodeList.Membership::partition).toList(),
                node.asNode().allFeatures(),
                node.idleCpus(),
                bytes(node.idleMemory()),
                node.free(),
                node.gpus().stream()
                        .map(gpu -> new GpuJson(
                                node.indicesKnown() ? gpu.device().index() : null,
                                Text.word(gpu.device().maker()),
                                gpu.device().type(),
                                bytes(gpu.device().memory()),
                                gpu.device().tiles(),
                                Text.word(gpu.use()),
                                node.isFree(gpu),
                                gpu.idleShards()))
                        .toList());
    }

    private static ModelJson model(GpuModel model) {
        return new ModelJson(
                Text.word(model.kind().maker()),
                model.kind().name(),
                model.kind().type(),
                bytes(model.kind().memory()),
                model.nodes(),
                model.gpus(),
                model.free(),
                model.held(),
                model.unavailable(),
                model.mostFreeOnANode(),
                model.partitions());
    }

    private static @Nullable Long bytes(@Nullable Memory memory) {
        return memory == null ? null : memory.bytes();
    }
}
