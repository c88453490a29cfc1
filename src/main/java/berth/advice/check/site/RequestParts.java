package berth.advice.check.site;

import berth.model.Gpus;
import berth.model.Memory;
import berth.model.Placement;
import berth.model.Queueing;
import berth.model.Request;
import berth.model.Resources;

/**
 * A request, cut down so that a refusal can only be about one thing. From {@link #inPartition} on, each part takes in
 * the one before it.
 */
record RequestParts(Request whole) {
    /** Naming the CPUs and the memory keeps a partition's defaults away. */
    private static final Resources LEAST = Resources.UNSAID.withCpusPerTask(1).withMemoryPerNode(new Memory(1));

    Request account() {
        return Request.of(whole.kind(), "", "/")
                .withResources(LEAST)
                .withQueueing(Queueing.PLAIN.withAccount(whole.queueing().account()));
    }

    Request accountAndQos() {
        Request account = account();
        return account.withQueueing(account.queueing().withQos(whole.queueing().qos()));
    }

    Request placedBy(Placement placement) {
        return accountAndQos().withPlacement(placement);
    }

    /** A reservation may choose the partition. */
    Request inPartition() {
        return placedBy(Placement.ANYWHERE.withReservation(whole.placement().reservation()))
                .withPartitions(whole.partitions());
    }

    /** One node that will do, with one device if the job has any. */
    Request oneNode() {
        Resources asked = whole.resources();
        Gpus one = wantsDevices() ? new Gpus(1, asked.gpuType()) : null;
        return inPartition()
                .withPlacement(whole.placement())
                .withResources(asked.shards() == null ? LEAST.withGpusPerNode(one) : LEAST.withShards(one));
    }

    Request allNodes() {
        Request one = oneNode();
        int nodes = whole.resources().leastNodes();
        int count = Math.max(nodes, whole.placement().required().size());
        return one.withResources(one.resources().withNodes(new Resources.NodeCount(count, count)));
    }

    /** The tasks stay, since GPUs may be counted by them, but they share one CPU. */
    Request withGpus() {
        Request cpus = withCpus();
        return cpus.withResources(cpus.resources()
                .with()
                .cpusPerTask(1)
                .cpusPerGpu(null)
                .cpusPerNode(null)
                .overcommit(true)
                .build());
    }

    Request withCpus() {
        return untimed()
                .withResources(whole.resources()
                        .with()
                        .memoryPerNode(LEAST.memoryPerNode())
                        .memoryPerCpu(null)
                        .memoryPerGpu(null)
                        .build());
    }

    Request untimed() {
        return oneNode().withResources(whole.resources());
    }

    boolean wantsDevices() {
        Resources asked = whole.resources();
        return asked.gpusOn(1) > 0 || asked.shards() != null || asked.tasksPerGpu() != null;
    }
}
