package berth.cluster.load;

import berth.engine.Layout;
import berth.engine.NodeList;
import berth.engine.NodeRoom;
import berth.model.Partition;
import berth.model.Reservation;
import berth.model.Upkeep;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What is free on a cluster's nodes. As in sinfo, hidden partitions are left out. */
public final class FreeGpus {
    private final Layout layout;
    private final Map<String, List<Partition>> partitions;
    private final Map<String, Upkeep.Drain> drains = new HashMap<>();
    private final Map<String, List<Reservation>> reservations = new HashMap<>();

    private FreeGpus(Layout layout) {
        this.layout = layout;
        this.partitions = NodeRoom.partitionsByNode(layout.site());
        layout.upkeep().drains().forEach(drain -> drains.put(drain.node(), drain));
        for (Reservation reservation : layout.upkeep().reservations()) {
            if (reservation.isActive(layout.taken())) {
                reservation
                        .nodes()
                        .forEach(node -> reservations
                                .computeIfAbsent(node, _ -> new ArrayList<>())
                                .add(reservation));
            }
        }
    }

    public static NodeList of(Layout layout, List<NodeLoad> loads) {
        var free = new FreeGpus(layout);
        return new NodeList(
                layout.taken(),
                false,
                loads.stream().flatMap(load -> free.entry(load).stream()).toList());
    }

    private Optional<NodeList.Entry> entry(NodeLoad load) {
        String name = load.node().name();
        List<Partition> all = partitions.getOrDefault(name, List.of());
        List<Partition> shown = all.stream()
                .filter(each -> each.entry() != Partition.Entry.HIDDEN)
                .toList();
        if (shown.isEmpty() && !all.isEmpty()) {
            return Optional.empty();
        }
        NodeState state = NodeState.of(load.described().text("State").orElse("UNKNOWN"));
        Optional<String> trouble = NodeRoom.trouble(
                        Optional.ofNullable(drains.get(name)), reservations.getOrDefault(name, List.of()))
                .or(state::trouble)
                .or(() -> keptForAnother(load));
        GresUsed used = load.gpus();
        List<NodeList.Gpu> gpus = load.node().devices().stream()
                .map(device -> new NodeList.Gpu(
                        device, layout.site().modelOf(device), used.use(device), used.idleShards(device)))
                .toList();
        return Optional.of(new NodeRoom(load.node(), trouble, load.cpus(), load.memory())
                .entry(state.spelled(), shown, gpus)
                .withIndicesKnown(used.indicesKnown()));
    }

    /** After {@code --exclusive=user}, the node has "Owner=NAME(UID)". */
    private Optional<String> keptForAnother(NodeLoad load) {
        return load.described()
                .text("Owner")
                .filter(owner -> !owner.endsWith("(" + layout.user().uid() + ")"))
                .map(_ -> "kept for another user's jobs");
    }
}
