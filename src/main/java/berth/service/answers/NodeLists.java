package berth.service.answers;

import berth.embedded.EmbeddedEngine;
import berth.engine.NodeList;
import berth.engine.NodeRoom;
import berth.engine.Snapshot;
import berth.model.Device;
import berth.model.Outage;
import berth.model.Partition;
import berth.model.Share;
import berth.model.Site;
import berth.slurm.NodeUse;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells what is free on the embedded engine's nodes. */
public record NodeLists(EmbeddedEngine engine) {
    public NodeList now() {
        // With no job in the queue nothing watches the devices, so an outsider on one would go unseen.
        engine.devices().monitor().read(Set.of(), false);
        Snapshot now = engine.holding();
        Map<String, List<Partition>> partitions = NodeRoom.partitionsByNode(now.site());
        Map<String, List<Outage>> outages = now.upkeep().outages().stream()
                .sorted(Comparator.comparing(Outage::cause))
                .collect(Collectors.groupingBy(Outage::node));
        return new NodeList(
                now.taken(),
                now.site().simulated(),
                NodeUse.of(now.site(), now.jobs(), now.upkeep(), now.taken()).stream()
                        .map(use -> entry(
                                now.site(),
                                use,
                                partitions.getOrDefault(use.node().name(), List.of()),
                                outages.getOrDefault(use.node().name(), List.of())))
                        .toList());
    }

    private static NodeList.Entry entry(Site site, NodeUse use, List<Partition> partitions, List<Outage> outages) {
        List<NodeList.Gpu> gpus = use.node().devices().stream()
                .map(device -> gpu(device, site.modelOf(device), use, outages))
                .toList();
        return new NodeRoom(use.node(), NodeRoom.trouble(use.drain(), use.reservations()), use.cpus(), use.memory())
                .entry(use.spelledState(), partitions, gpus);
    }

    private static NodeList.Gpu gpu(Device device, String model, NodeUse node, List<Outage> outages) {
        List<Share> holders = node.shares().stream()
                .filter(share ->
                        share.devices().stream().anyMatch(held -> held.id().equals(device.id())))
                .toList();
        if (holders.stream().anyMatch(share -> share.shards() == 0)) {
            return new NodeList.Gpu(device, model, NodeList.Use.HELD, 0);
        }
        int idleShards = Math.max(
                0,
                node.node().shardsPerGpu()
                        - holders.stream().mapToInt(Share::shards).sum());
        return outages.stream()
                .filter(outage -> outage.device().equals(device.id()))
                .flatMap(outage -> useOf(outage).stream())
                .map(use -> new NodeList.Gpu(device, model, use, 0))
                .findFirst()
                .orElse(new NodeList.Gpu(
                        device, model, holders.isEmpty() ? NodeList.Use.IDLE : NodeList.Use.SHARED, idleShards));
    }

    /** A check of a device holds a job up for only a moment. */
    private static Optional<NodeList.Use> useOf(Outage outage) {
        return switch (outage.cause()) {
            case DRAINED -> Optional.of(NodeList.Use.DRAINED);
            case FAULTY -> Optional.of(NodeList.Use.FAULTY);
            case OCCUPIED -> Optional.of(NodeList.Use.OCCUPIED);
            case UNCHECKED -> Optional.empty();
        };
    }
}
