package berth.engine;

import static java.util.Objects.requireNonNull;

import berth.model.Device;
import berth.model.Memory;
import berth.model.Node;
import berth.slurm.NodeUse;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A target's nodes, with what is free on each. */
public record NodeList(Instant taken, boolean simulated, List<Entry> nodes) {
    /** What stands between a device and a new job, leaving its node aside. */
    public enum Use {
        IDLE,
        HELD,
        /** Jobs hold shards of it. */
        SHARED,
        DRAINED,
        FAULTY,
        /** A process outside any job computes on it. */
        OCCUPIED
    }

    /** {@code idleShards} is how many parts of it no job holds; zero where GPUs are not divided, and null if unknown. */
    public record Gpu(
            Device device, String model, Use use, @Nullable Integer idleShards) {}

    /** {@code closed} is why the partition can start no new job on the node now; null if it can. */
    public record Membership(String partition, @Nullable String closed) {}

    /**
     * One node.
     *
     * @param state as sinfo spells it
     * @param features those that are stated for it; its devices bring more
     * @param indicesKnown false if it is known only how many GPUs of each type are held, and not which
     * @param idleCpus those that no job holds; null if that is not known, as with {@code idleMemory}
     */
    @RecordBuilder
    public record Entry(
            String name,
            String state,
            List<String> features,
            List<Membership> partitions,
            List<Gpu> gpus,
            boolean indicesKnown,
            @Nullable Integer idleCpus,
            @Nullable Memory idleMemory)
            implements NodeListEntryBuilder.With {
        public Entry {
            features = List.copyOf(features);
            partitions = List.copyOf(partitions);
            gpus = List.copyOf(gpus);
        }

        /** Why no job can start on it now, in any of its partitions. */
        public Optional<String> closed() {
            return partitions.stream().anyMatch(each -> each.closed == null)
                    ? Optional.empty()
                    : partitions.stream()
                            .flatMap(each -> Stream.ofNullable(each.closed))
                            .findFirst()
                            .or(() -> Optional.of("in no partition"));
        }

        /** Whether a job could get the whole device now. */
        public boolean isFree(Gpu gpu) {
            return gpu.use == Use.IDLE && closed().isEmpty();
        }

        public int free() {
            return (int) gpus.stream().filter(this::isFree).count();
        }

        /** The shards that a job could get now of the devices that are being shared; empty if that is not known. */
        public Optional<Integer> freeShards() {
            if (closed().isPresent()) {
                return Optional.of(0);
            }
            List<Gpu> shared =
                    gpus.stream().filter(gpu -> gpu.use == Use.SHARED).toList();
            return shared.stream().anyMatch(gpu -> gpu.idleShards == null)
                    ? Optional.empty()
                    : Optional.of(shared.stream()
                            .mapToInt(gpu -> requireNonNull(gpu.idleShards))
                            .sum());
        }

        /** Its devices and features, as a constraint sees them. It has no cores and no memory. */
        public Node asNode() {
            return Node.of(
                            name,
                            List.of(),
                            Memory.NONE,
                            gpus.stream().map(Gpu::device).toList())
                    .withFeatures(features);
        }

        /** "gpu:a100:4". */
        public String gres() {
            return new NodeUse(asNode(), List.of(), false, Optional.empty(), List.of()).gres();
        }
    }

    public NodeList {
        nodes = List.copyOf(nodes);
    }

    public NodeList withAcceleratorsOnly() {
        return new NodeList(
                taken,
                simulated,
                nodes.stream().filter(node -> !node.gpus.isEmpty()).toList());
    }
}
