package berth.site.importing;

import berth.model.CpuLists;
import berth.model.Device;
import berth.model.Fabric;
import berth.model.Node;
import berth.model.Topology;
import berth.site.Omissions;
import berth.site.StatedTopology;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;

/**
 * Where Slurm says that a node's GPUs are. It knows sockets and no NUMA nodes, so each socket is one.
 *
 * @param lines each GPU's in gres.conf, in the order of the devices; none unless all have one
 * @param sockets each GPU's from the "(S:0)" of its {@code Gres}; none unless all have one
 */
record ImportedTopology(
        Node node, int gpus, Device.Maker maker, List<ConfLine> lines, List<Integer> sockets, Omissions omissions) {
    private static final int ITSELF = -1;

    Topology read() {
        List<Integer> sizes = StatedTopology.evenSizes(node.cpuCount(), node.sockets());
        Optional<List<Integer>> gpuDomains = gpuDomains();
        Optional<List<List<Topology.Link>>> links = links();
        return gpuDomains.isEmpty() && links.isEmpty()
                ? Topology.UNKNOWN
                : new StatedTopology(
                                sizes,
                                gpuDomains.orElse(StatedTopology.evenGpuDomains(sizes, gpus)),
                                List.of(),
                                links.orElse(Collections.nCopies(gpus, List.of())))
                        .on(node);
    }

    private Optional<List<Integer>> gpuDomains() {
        if (lines.stream().anyMatch(line -> line.text("Cores").isPresent())) {
            return Optional.of(lines.stream().map(this::socketOf).toList());
        }
        return Optional.of(sockets).filter(each -> each.size() == gpus && Collections.max(each) < node.sockets());
    }

    /** Cores are counted socket by socket. Those of several say nothing of where the GPU is. */
    private int socketOf(ConfLine line) {
        List<Integer> near = line.text("Cores").flatMap(CpuLists::parse).orElse(List.of()).stream()
                .map(core -> core / node.coresPerSocket())
                .distinct()
                .toList();
        return near.size() == 1 && near.getFirst() < node.sockets() ? near.getFirst() : StatedTopology.NO_DOMAIN;
    }

    /** Each GPU's row counts its links to every GPU, and marks its own column, which need not be its index. */
    private Optional<List<List<Topology.Link>>> links() {
        if (lines.stream().allMatch(line -> line.text("Links").isEmpty())) {
            return Optional.empty();
        }
        List<List<Integer>> rows = lines.stream().map(ImportedTopology::row).toList();
        List<Integer> columns = rows.stream().map(row -> row.indexOf(ITSELF)).toList();
        if (rows.stream().anyMatch(row -> row.size() != gpus)
                || Set.copyOf(columns).size() < gpus
                || columns.contains(-1)) {
            omissions.add(
                    "some Links of gres.conf",
                    "each GPU needs a line of its own, with a number for every GPU and -1 for itself");
            return Optional.empty();
        }
        IntBinaryOperator width = (one, other) ->
                Math.min(rows.get(one).get(columns.get(other)), rows.get(other).get(columns.get(one)));
        return Optional.of(IntStream.range(0, gpus)
                .mapToObj(gpu -> IntStream.range(0, gpus)
                        .filter(peer -> width.applyAsInt(gpu, peer) > 0)
                        .mapToObj(peer -> new Topology.Link(peer, fabric(), width.applyAsInt(gpu, peer)))
                        .toList())
                .toList());
    }

    private static List<Integer> row(ConfLine line) {
        List<String> counts = line.list("Links");
        return counts.stream().allMatch(count -> count.matches("-1|\\d{1,4}"))
                ? counts.stream().map(Integer::valueOf).toList()
                : List.of();
    }

    private Fabric fabric() {
        return switch (maker) {
            case NVIDIA -> Fabric.NVLINK;
            case INTEL -> Fabric.XELINK;
            case AMD -> Fabric.XGMI;
            case GAUDI -> Fabric.ROCE;
        };
    }
}
