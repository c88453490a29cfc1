package berth.model;

import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a job holds on all its nodes. Its script runs on the first. */
public record Allocation(List<Share> shares) {
    public Allocation {
        shares = List.copyOf(shares);
        if (shares.isEmpty()) {
            throw new IllegalArgumentException("an allocation has no node");
        }
    }

    public Share first() {
        return shares.getFirst();
    }

    public List<String> nodes() {
        return shares.stream().map(Share::node).toList();
    }

    public int taskCount() {
        return shares.stream().mapToInt(Share::tasks).sum();
    }

    public int cpuCount() {
        return shares.stream().mapToInt(share -> share.cpus().size()).sum();
    }

    /** Also those that it only has shards of. */
    public Stream<Device> devices() {
        return shares.stream().flatMap(share -> share.devices().stream());
    }

    /** Not those that it only has shards of. */
    public int deviceCount() {
        return shares.stream().mapToInt(share -> share.wholeDevices().size()).sum();
    }

    /** The ids of the GPUs that it has shards of. */
    public Stream<String> sharedGpus() {
        return shares.stream()
                .filter(share -> share.shards() > 0)
                .flatMap(share -> share.devices().stream())
                .map(Device::id);
    }

    public Memory memory() {
        return shares.stream().map(Share::memory).reduce(Memory.NONE, Memory::plus);
    }

    /** Empty if the node is not one of its own. */
    public Optional<Share> shareOn(String node) {
        return shares.stream().filter(share -> share.node().equals(node)).findFirst();
    }

    /** One for each share. A node that the site no longer has is taken to be no more than its share. */
    public List<Node> nodesIn(Site site) {
        var known = new HashMap<String, Node>();
        Set<String> names = Set.copyOf(nodes());
        site.nodes().stream().filter(node -> names.contains(node.name())).forEach(node -> known.put(node.name(), node));
        return shares.stream()
                .map(share -> known.computeIfAbsent(
                        share.node(),
                        name -> Node.of(
                                name,
                                share.cpus().stream()
                                        .map(cpu -> new Core(List.of(cpu)))
                                        .toList(),
                                share.memory(),
                                share.devices())))
                .toList();
    }
}
