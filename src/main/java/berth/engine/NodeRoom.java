package berth.engine;

import berth.model.Memory;
import berth.model.Node;
import berth.model.Partition;
import berth.model.Reservation;
import berth.model.Site;
import berth.model.Upkeep;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Whether a node can take a new job, by the rules that every engine shares.
 *
 * @param trouble what keeps all new jobs off it
 * @param cpus those that jobs hold, as with {@code memory}
 */
public record NodeRoom(Node node, Optional<String> trouble, int cpus, Memory memory) {
    /** {@code reservations} are those that have the node now. */
    public static Optional<String> trouble(Optional<Upkeep.Drain> drain, List<Reservation> reservations) {
        return drain.map(out -> (out.down() ? "node down: " : "node drained: ") + out.reason())
                .or(() -> reservations.stream().findFirst().map(first -> "in reservation " + first.name()));
    }

    public static Map<String, List<Partition>> partitionsByNode(Site site) {
        var partitions = new HashMap<String, List<Partition>>();
        for (Partition partition : site.partitions()) {
            for (String node : partition.nodes()) {
                partitions.computeIfAbsent(node, _ -> new ArrayList<>()).add(partition);
            }
        }
        return partitions;
    }

    public NodeList.Entry entry(String state, List<Partition> partitions, List<NodeList.Gpu> gpus) {
        int idleCpus = Math.max(0, node.cpuCount() - cpus);
        return new NodeList.Entry(
                node.name(),
                state,
                node.features(),
                partitions.stream()
                        .map(each -> new NodeList.Membership(each.name(), trouble.orElse(closed(each, idleCpus))))
                        .toList(),
                gpus,
                true,
                idleCpus,
                node.memory().minus(memory));
    }

    private @Nullable String closed(Partition partition, int idleCpus) {
        if (partition.entry() == Partition.Entry.CLOSED) {
            return "partition " + partition.name() + " is closed to you";
        }
        if (!partition.up()) {
            return "partition " + partition.name() + " is down";
        }
        if (idleCpus == 0) {
            return "no CPU left";
        }
        if (!node.memory().exceeds(memory)) {
            return "no memory left";
        }
        return partition.exclusive() && cpus > 0 ? "partition " + partition.name() + " gives only whole nodes" : null;
    }
}
