package berth.service;

import berth.embedded.EmbeddedEngine;
import berth.engine.NodeList;
import berth.engine.Snapshot;
import berth.model.Device;
import berth.model.Node;
import berth.model.Outage;
import berth.model.Partition;
import berth.model.Share;
import berth.model.Site;
import berth.model.Upkeep;
import berth.slurm.NodeUse;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tells what is free on the embedded engine's nodes. */
record NodeLists(EmbeddedEngine engine) {
    NodeList now() {
        // With no job in the queue nothing watches the devices, so an outsider on one would go unseen.
        engine.devices().monitor().read(Set.of(), false);
        Snapshot now = engine.holding();
        var partitions = new HashMap<String, List<Partition>>();
        for (Partition partition : now.site().partitions()) {
            partition
                    .nodes()
                    .forEach(node -> partitions
                            .computeIfAbsent(node, _ -> new ArrayList<>())
                            .add(partition));
        }
        Map<String, List<Outage>> outages = now.upkeep().outages().stream()
                .sorted(Comparator.comparing(Outage::cause))
                .collect(Collectors.groupingBy(Outage::node));
        return new NodeList(
                now.taken(),
                now.site().simulated(),
                NodeUse.of(now.site(), now.jobs(), now.upkeep(), now.taken()).stream()
                        .filter(use -> !use.node().devices().isEmpty())
                        .map(use -> entry(
                                now.site(),
                                use,
                                partitions.getOrDefault(use.node().name(), List.of()),
                                outages.getOrDefault(use.node().name(), List.of())))
                        .toList());
    }

    private static NodeList.Entry entry(Site site, NodeUse use, List<Partition> partitions, List<Outage> outages) {
        Node node = use.node();
        return new NodeList.Entry(
                node.name(),
                use.spelledState(),
                node.features(),
                partitions.stream()
                        .map(partition -> new NodeList.Membership(partition.name(), closed(use, partition)))
                        .toList(),
                node.devices().stream()
                        .map(device -> gpu(device, site.modelOf(device), use, outages))
                        .toList(),
                Math.max(0, node.cpuCount() - use.cpus()),
                node.memory().minus(use.memory()));
    }

    private static @Nullable String closed(NodeUse use, Partition partition) {
        if (use.drain().isPresent()) {
            Upkeep.Drain drain = use.drain().get();
            return (drain.down() ? "node down: " : "node drained: ") + drain.reason();
        }
        if (!use.reservations().isEmpty()) {
            return "in reservation " + use.reservations().getFirst().name();
        }
        if (!partition.up()) {
            return "partition " + partition.name() + " is down";
        }
        if (use.cpus() >= use.node().cpuCount()) {
            return "no CPU left";
        }
        if (!use.node().memory().exceeds(use.memory())) {
            return "no memory left";
        }
        return partition.exclusive() && !use.shares().isEmpty()
                ? "partition " + partition.name() + " gives only whole nodes"
                : null;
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
