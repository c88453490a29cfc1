package berth.advice;

import berth.model.Demand;
import berth.model.Node;
import berth.model.Site;
import java.util.List;

/** The nodes of a demand's partition that would do for it, whatever their state. */
public final class SuitableNodes {
    private SuitableNodes() {}

    public static List<Node> of(Demand demand, Site site) {
        boolean needsGpus = demand.leastGpus() > 0 || demand.resources().shards() != null;
        List<String> required = demand.placement().required();
        return site.partition(demand.partition()).stream()
                .flatMap(partition -> site.nodesOf(partition).stream())
                .filter(node -> required.size() < demand.leastNodes() || required.contains(node.name()))
                .filter(node -> demand.placement().allows(node)
                        && (!needsGpus || node.devices().stream().anyMatch(device -> demand.accepts(node, device))))
                .toList();
    }
}
