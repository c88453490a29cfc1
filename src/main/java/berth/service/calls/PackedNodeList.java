package berth.service.calls;

import berth.engine.NodeList;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A {@link NodeList} for the socket. Most nodes of a large site differ from some other only in their names and their
 * devices' ids, so all else is sent once for each kind.
 */
public record PackedNodeList(
        Instant taken, boolean simulated, List<NodeList.Entry> kinds, List<PackedLayout.Member> members) {
    public static PackedNodeList of(NodeList list) {
        var kinds = new LinkedHashMap<NodeList.Entry, Integer>();
        var members = new ArrayList<PackedLayout.Member>();
        for (NodeList.Entry node : list.nodes()) {
            NodeList.Entry kind =
                    named(node, "", Collections.nCopies(node.gpus().size(), ""));
            List<String> ids =
                    node.gpus().stream().map(gpu -> gpu.device().id()).toList();
            members.add(new PackedLayout.Member(node.name(), kinds.computeIfAbsent(kind, _ -> kinds.size()), ids));
        }
        return new PackedNodeList(list.taken(), list.simulated(), List.copyOf(kinds.keySet()), members);
    }

    public NodeList unpack() {
        return new NodeList(
                taken,
                simulated,
                members.stream()
                        .map(member -> named(kinds.get(member.kind()), member.name(), member.deviceIds()))
                        .toList());
    }

    private static NodeList.Entry named(NodeList.Entry node, String name, List<String> deviceIds) {
        List<NodeList.Gpu> gpus = IntStream.range(0, deviceIds.size())
                .mapToObj(i -> {
                    NodeList.Gpu gpu = node.gpus().get(i);
                    return new NodeList.Gpu(
                            gpu.device().withId(deviceIds.get(i)), gpu.model(), gpu.use(), gpu.idleShards());
                })
                .toList();
        return node.with().name(name).gpus(gpus).build();
    }
}
