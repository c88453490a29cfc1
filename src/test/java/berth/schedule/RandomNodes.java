package berth.schedule;

import berth.model.Device;
import berth.model.Fabric;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Share;
import berth.model.Topology;
import berth.schedule.place.Vacancy;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Nodes of any shape, some of whose cores and GPUs are taken. */
record RandomNodes(Random random) {
    /** Of one to four NUMA domains with unequal cores, whose CPUs are numbered in turns. */
    Node node(String name, int gpus, Device.Maker maker) {
        int count = 1 + random.nextInt(4);
        Node plain = Story.node(name, 4 * count + random.nextInt(8), 1 + random.nextInt(2));
        List<Topology.Domain> domains = IntStream.range(0, count)
                .mapToObj(id -> new Topology.Domain(id, cpus(plain, core -> core % count == id), true, List.of()))
                .toList();
        List<Topology.Socket> sockets = IntStream.range(0, Math.ceilDiv(count, 2))
                .mapToObj(id -> new Topology.Socket(id, cpus(plain, core -> core % count / 2 == id)))
                .toList();
        List<List<Topology.Link>> links = links(gpus);
        List<Topology.Slot> slots = IntStream.range(0, gpus)
                .mapToObj(gpu -> slot(gpu, random.nextInt(count), links.get(gpu)))
                .toList();
        return plain.withDevices(IntStream.range(0, gpus)
                        .mapToObj(gpu -> Device.of(name + gpu, gpu, null, maker))
                        .toList())
                .withTopology(new Topology(domains, sockets, slots));
    }

    Vacancy partlyTaken(Node node) {
        int oneIn = 2 + random.nextInt(6);
        return Vacancy.idle(node)
                .minus(List.of(new Share(
                        node.name(),
                        1,
                        cpus(node, _ -> random.nextInt(oneIn) == 0),
                        Memory.NONE,
                        node.devices().stream()
                                .filter(_ -> random.nextInt(oneIn) == 0)
                                .toList(),
                        0)));
    }

    private Topology.Slot slot(int gpu, int domain, List<Topology.Link> links) {
        String root = domain + "/" + random.nextInt(2);
        return new Topology.Slot(
                domain,
                switch (random.nextInt(3)) {
                    case 0 -> List.of(root, "port" + gpu);
                    case 1 -> List.of(root, "port", "up", "low" + gpu);
                    default -> List.of(root, "port", "up", "low", "up", "low" + gpu);
                },
                links);
    }

    /** None, groups of one width, or any pairs of any widths. */
    private List<List<Topology.Link>> links(int gpus) {
        List<List<Topology.Link>> links =
                Stream.<List<Topology.Link>>generate(ArrayList::new).limit(gpus).toList();
        boolean regular = random.nextBoolean();
        int size = 1 << random.nextInt(5);
        for (int one = 0; one < gpus; one++) {
            for (int other = 0; other < one; other++) {
                if (regular ? one / size == other / size : random.nextInt(3) == 0) {
                    int width = regular ? 12 : 1 + random.nextInt(3);
                    links.get(one).add(new Topology.Link(other, Fabric.NVLINK, width));
                    links.get(other).add(new Topology.Link(one, Fabric.NVLINK, width));
                }
            }
        }
        return links;
    }

    private static List<Integer> cpus(Node node, IntPredicate core) {
        return IntStream.range(0, node.cores().size())
                .filter(core)
                .mapToObj(node.cores()::get)
                .flatMap(each -> each.cpus().stream())
                .toList();
    }
}
