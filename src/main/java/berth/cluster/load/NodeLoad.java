package berth.cluster.load;

import berth.cluster.Slurm;
import berth.cluster.Values;
import berth.cluster.layout.ClusterReader;
import berth.cluster.layout.Description;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Site;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;

/** One node, and what all jobs together hold of it. */
public record NodeLoad(Node node, Description described) {
    /** In the site's order. The site was made from the same answer, so this asks Slurm nothing. */
    public static List<NodeLoad> of(Site site, Slurm slurm) {
        var byName = new HashMap<String, Description>();
        Description.all(slurm.look(ClusterReader.NODES).text(), "NodeName")
                .forEach(described -> byName.put(described.name(), described));
        return site.nodes().stream()
                .flatMap(node -> Stream.ofNullable(byName.get(node.name())).map(found -> new NodeLoad(node, found)))
                .toList();
    }

    public int cpus() {
        return Math.clamp(described.number("CPUAlloc").orElse(0L), 0, Integer.MAX_VALUE);
    }

    public Memory memory() {
        return new Memory(described.number("AllocMem").orElse(0L));
    }

    public GresUsed gpus() {
        return GresUsed.of(node, described.text("GresUsed").orElseGet(this::gpusCounted));
    }

    private String gpusCounted() {
        return "gpu:" + Values.tres(described.text("AllocTRES").orElse("")).gpus();
    }
}
