package berth.view.gpus;

import berth.engine.NodeList;
import berth.model.Device;
import berth.model.Memory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The GPUs of one type and size.
 *
 * @param held whole or by shards
 * @param mostFreeOnANode what the widest job on one node could get now
 */
public record GpuModel(
        Kind kind, int nodes, int gpus, int free, int held, int mostFreeOnANode, List<String> partitions) {
    public record Kind(
            Device.Maker maker,
            String name,
            @Nullable String type,
            @Nullable Memory memory) {
        static Kind of(NodeList.Gpu gpu) {
            return new Kind(
                    gpu.device().maker(),
                    gpu.model(),
                    gpu.device().type(),
                    gpu.device().memory());
        }
    }

    /** In the order of their first nodes. */
    public static List<GpuModel> of(List<NodeList.Entry> nodes) {
        var models = new LinkedHashMap<Kind, GpuModel>();
        for (NodeList.Entry node : nodes) {
            node.gpus().stream()
                    .collect(Collectors.groupingBy(Kind::of, LinkedHashMap::new, Collectors.toList()))
                    .forEach((kind, gpus) -> models.merge(kind, onOneNode(kind, node.withGpus(gpus)), GpuModel::plus));
        }
        return List.copyOf(models.values());
    }

    /** Neither free nor held: out of service, or on a node that takes no job now. */
    public int unavailable() {
        return gpus - free - held;
    }

    private static GpuModel onOneNode(Kind kind, NodeList.Entry node) {
        long held = node.gpus().stream()
                .filter(gpu -> gpu.use() == NodeList.Use.HELD || gpu.use() == NodeList.Use.SHARED)
                .count();
        return new GpuModel(
                kind,
                1,
                node.gpus().size(),
                node.free(),
                (int) held,
                node.free(),
                node.partitions().stream().map(NodeList.Membership::partition).toList());
    }

    private GpuModel plus(GpuModel other) {
        return new GpuModel(
                kind,
                nodes + other.nodes,
                gpus + other.gpus,
                free + other.free,
                held + other.held,
                Math.max(mostFreeOnANode, other.mostFreeOnANode),
                Stream.concat(partitions.stream(), other.partitions.stream())
                        .distinct()
                        .toList());
    }
}
