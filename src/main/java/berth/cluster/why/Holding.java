package berth.cluster.why;

import berth.cluster.QueueRow;
import berth.cluster.Values;
import berth.cluster.load.GresUsed;
import berth.model.Allocation;
import berth.model.Device;
import berth.model.Job;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Resources;
import berth.model.Share;
import berth.slurm.HostList;
import berth.slurm.Tres;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a job holds, or held, in all. Slurm's lists do not say how much of it is on each node.
 *
 * @param shards on each node
 */
record Holding(
        List<String> nodes,
        long cpus,
        Memory memory,
        long gpus,
        @Nullable String gpuType,
        int shards) {
    static Holding of(QueueRow row, Job job) {
        return of(
                row.row().text("NodeList"),
                Values.tres(row.row().text("tres-alloc")),
                job.demand().resources());
    }

    /** Slurm's total has GPUs only where the site accounts for them. */
    static Holding of(String nodeList, Tres total, Resources asked) {
        List<String> nodes = HostList.expand(nodeList);
        return new Holding(
                nodes,
                total.cpus(),
                total.memory(),
                Math.max(total.gpus(), asked.gpusOn(nodes.size())),
                asked.gpuType(),
                asked.shards() == null ? 0 : asked.shards().count());
    }

    /** Evenly, on the first CPUs and GPUs of each node. It is for a job that no other is compared with. */
    Allocation alone(Map<String, Node> site) {
        return new Allocation(IntStream.range(0, nodes.size())
                .mapToObj(i -> new Share(
                        nodes.get(i),
                        1,
                        IntStream.range(0, (int) evenPart(cpus, i)).boxed().toList(),
                        new Memory(evenPart(memory.mebibytes(), i)),
                        devices(site.get(nodes.get(i)), shards > 0 ? 1 : evenPart(gpus, i)),
                        shards))
                .toList());
    }

    long evenPart(long total, int node) {
        return total / nodes.size() + (node < total % nodes.size() ? 1 : 0);
    }

    /** The node may have lost its GPUs since, or be gone. */
    private List<Device> devices(@Nullable Node node, long count) {
        Stream<Device> gone = Stream.iterate(0, index -> index + 1)
                .map(index -> Device.of("gone:" + index, index, gpuType, Device.Maker.NVIDIA));
        return Stream.concat(node == null ? Stream.empty() : GresUsed.ofType(node, gpuType).stream(), gone)
                .limit(count)
                .toList();
    }
}
