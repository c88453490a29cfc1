package berth.device.amd;

import berth.device.KernelFiles;
import berth.device.Reading;
import berth.model.Memory;
import berth.model.Text;
import berth.os.Disk;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The kernel's compute driver for AMD. Its topology decides what ROCr calls each GPU. */
record Kfd(Path root) {
    private static final long XGMI = 11;

    /**
     * A GPU, or a partition of one.
     *
     * @param gpuId names its files in each process's folder
     * @param xgmiWidths by each peer's node number, how many links lead straight to it; zero if that is not known
     */
    record Node(
            int number,
            long gpuId,
            String busId,
            long uniqueId,
            String renderNode,
            @Nullable String architecture,
            @Nullable Memory memory,
            Map<Integer, Integer> xgmiWidths) {}

    boolean hasTopology() {
        return !folders().isEmpty();
    }

    /** In ROCr's order, without those that it does not count: a cgroup hides them, or their device file is closed. */
    List<Node> nodes() {
        return folders().stream()
                .flatMap(folder -> node(folder).stream())
                .filter(node -> Files.isWritable(root.resolve(node.renderNode.substring(1))))
                .toList();
    }

    /** By {@link Node#gpuId}. Every process that opens the driver has files for every GPU, so empty ones are skipped. */
    Optional<Map<Long, List<Reading.Client>>> clients() {
        Path processes = root.resolve("sys/class/kfd/kfd/proc");
        if (!Files.isReadable(processes)) {
            return Optional.empty();
        }
        var clients = new HashMap<Long, List<Reading.Client>>();
        for (Path process : KernelFiles.list(processes, "\\d{1,10}")) {
            long pid = Long.parseLong(process.getFileName().toString());
            Set<Long> withQueues = KernelFiles.list(process.resolve("queues"), "\\d+").stream()
                    .flatMap(queue -> KernelFiles.number(queue.resolve("gpuid")).stream())
                    .map(Double::longValue)
                    .collect(Collectors.toSet());
            for (Path file : KernelFiles.list(process, "vram_\\d{1,10}")) {
                long gpuId = Long.parseLong(file.getFileName().toString().substring("vram_".length()));
                Optional<Long> bytes = KernelFiles.number(file).map(Double::longValue);
                boolean computes = withQueues.contains(gpuId);
                if (computes || bytes.orElse(0L) > 0) {
                    clients.computeIfAbsent(gpuId, _ -> new ArrayList<>())
                            .add(new Reading.Client(
                                    pid, bytes.orElse(null), computes ? List.of("compute") : List.of()));
                }
            }
        }
        return Optional.of(clients);
    }

    private List<Path> folders() {
        return KernelFiles.list(root.resolve("sys/class/kfd/kfd/topology/nodes"), "\\d{1,6}");
    }

    private static Optional<Node> node(Path folder) {
        Map<String, Long> facts = properties(folder);
        if (facts.getOrDefault("simd_count", 0L) == 0) {
            return Optional.empty();
        }
        long bytes = properties(folder.resolve("mem_banks/0")).getOrDefault("size_in_bytes", 0L);
        long target = facts.getOrDefault("gfx_target_version", 0L);
        return Optional.of(new Node(
                Integer.parseInt(folder.getFileName().toString()),
                KernelFiles.number(folder.resolve("gpu_id")).orElse(0.0).longValue(),
                Gpu.busIdAt(facts.getOrDefault("domain", 0L), facts.getOrDefault("location_id", 0L)),
                facts.getOrDefault("unique_id", 0L),
                "/dev/dri/renderD" + facts.getOrDefault("drm_render_minor", 0L),
                target == 0 ? null : "gfx%d%x%x".formatted(target / 10000, target / 100 % 100, target % 100),
                bytes > 0 ? Memory.ofBytes(bytes) : null,
                KernelFiles.list(folder.resolve("io_links"), "\\d+").stream()
                        .map(Kfd::properties)
                        .filter(link -> link.getOrDefault("type", 0L) == XGMI)
                        .collect(Collectors.toMap(
                                link -> link.getOrDefault("node_to", -1L).intValue(), Kfd::width, Math::max))));
    }

    /** The least bandwidth is one link's, and the most that of all. The most is zero for a peer by way of another. */
    private static int width(Map<String, Long> link) {
        long one = link.getOrDefault("min_bandwidth", 0L);
        return one > 0 ? (int) (link.getOrDefault("max_bandwidth", 0L) / one) : 0;
    }

    /** Lines of a name and an unsigned number. */
    private static Map<String, Long> properties(Path folder) {
        return Disk.read(folder.resolve("properties"))
                .orElse("")
                .lines()
                .filter(line -> line.matches("\\w+ \\d+"))
                .map(line -> Text.split(line, ' '))
                .collect(Collectors.toMap(
                        List::getFirst, words -> new BigInteger(words.getLast()).longValue(), (first, _) -> first));
    }
}
