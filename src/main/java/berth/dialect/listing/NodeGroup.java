package berth.dialect.listing;

import berth.model.Partition;
import berth.slurm.NodeUse;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** One row of sinfo: nodes that look alike in its columns, and the first partition in which one was found. */
record NodeGroup(Partition partition, List<NodeUse> nodes) {
    /** Only a partition's row can have none. */
    Optional<NodeUse> first() {
        return nodes.stream().findFirst();
    }

    long sum(ToLongFunction<NodeUse> amount) {
        return nodes.stream().mapToLong(amount).sum();
    }

    long count(Predicate<NodeUse> which) {
        return nodes.stream().filter(which).count();
    }
}
