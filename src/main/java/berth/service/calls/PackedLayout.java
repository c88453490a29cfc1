package berth.service.calls;

import berth.engine.Layout;
import berth.model.Device;
import berth.model.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A {@link Layout} for the socket. A large site has many nodes of few kinds, and each kind's cores and devices are sent
 * once.
 *
 * @param kinds the layout, with one nameless node of each kind
 */
public record PackedLayout(Layout kinds, List<Member> members) {
    /** What sets a node apart from the others of its kind. */
    public record Member(String name, int kind, List<String> deviceIds) {}

    public static PackedLayout of(Layout layout) {
        var kinds = new ArrayList<Node>();
        var members = new ArrayList<Member>();
        for (Node node : layout.site().nodes()) {
            Node kind = named(node, "", Collections.nCopies(node.devices().size(), ""));
            // Nodes that are alike come together, and share a list of cores that is quick to compare and slow to hash.
            if (kinds.isEmpty() || !kinds.getLast().equals(kind)) {
                kinds.add(kind);
            }
            List<String> ids = node.devices().stream().map(Device::id).toList();
            members.add(new Member(node.name(), kinds.size() - 1, ids));
        }
        return new PackedLayout(withNodes(layout, kinds), members);
    }

    public Layout unpack() {
        return withNodes(
                kinds,
                members.stream()
                        .map(member -> named(kinds.site().nodes().get(member.kind), member.name, member.deviceIds))
                        .toList());
    }

    private static Node named(Node node, String name, List<String> deviceIds) {
        List<Device> devices = IntStream.range(0, deviceIds.size())
                .mapToObj(i -> node.devices().get(i).withId(deviceIds.get(i)))
                .toList();
        return node.with().name(name).devices(devices).build();
    }

    private static Layout withNodes(Layout layout, List<Node> nodes) {
        return new Layout(layout.taken(), layout.site().withNodes(nodes), layout.upkeep(), layout.user());
    }
}
