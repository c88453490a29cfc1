package berth.model;

import java.util.List;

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

    /** Not those that it only has shards of. */
    public int deviceCount() {
        return shares.stream().mapToInt(share -> share.wholeDevices().size()).sum();
    }

    public Memory memory() {
        return shares.stream().map(Share::memory).reduce(Memory.NONE, Memory::plus);
    }
}
