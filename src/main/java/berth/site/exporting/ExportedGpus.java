package berth.site.exporting;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import berth.model.CpuLists;
import berth.model.Device;
import berth.model.Node;
import berth.model.Site;
import berth.model.Topology;
import berth.site.Omissions;
import berth.slurm.GpuText;
import berth.slurm.HostList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A site's GPUs and shards in Slurm's terms. Their files are named, since Debian's Slurm cannot detect most GPUs. */
record ExportedGpus(Site site, Omissions omissions) {
    private static final int FIRST_RENDER_NODE = 128;
    private static final Pattern MIG_TYPE = Pattern.compile("(.*_)?\\dg\\.\\d+gb.*");

    /** For the node's {@code Gres}. */
    static List<String> resources(Node node) {
        var resources = new ArrayList<String>();
        GpuText.byKind(node.devices()).forEach((kind, devices) -> resources.add(kind + ":" + devices.size()));
        if (shards(node) > 0) {
            resources.add("shard:" + shards(node));
        }
        return resources;
    }

    static int shards(Node node) {
        return node.devices().size() * node.shardsPerGpu();
    }

    /** Of gres.conf. */
    String text() {
        var namesByLines = new LinkedHashMap<List<String>, List<String>>();
        site.nodes()
                .forEach(node -> namesByLines
                        .computeIfAbsent(describe(node), _ -> new ArrayList<>())
                        .add(node.name()));
        return namesByLines.entrySet().stream()
                .flatMap(alike -> alike.getKey().stream()
                        .map(line -> "NodeName=" + HostList.fold(alike.getValue()) + " " + line + "\n"))
                .collect(joining());
    }

    private List<String> describe(Node node) {
        var lines = new ArrayList<String>();
        if (node.devices().stream().anyMatch(ExportedGpus::isMigInstance)) {
            omissions.assume(
                    "that nodes with MIG instances have slurm-wlm-nvml-plugin, which alone can find their files");
            lines.add("AutoDetect=nvml");
        } else {
            lines.addAll(named(node));
        }
        if (shards(node) > 0) {
            lines.add("Name=shard Count=" + shards(node));
        }
        return lines;
    }

    /** Neighbours that differ only in their files share a line. */
    private List<String> named(Node node) {
        record Run(String before, List<String> files, String after) {}
        var runs = new ArrayList<Run>();
        var used = new HashMap<String, Integer>();
        for (Device device : node.devices()) {
            noteType(device);
            String before = new LineOfSettings()
                    .with("Name", "gpu")
                    .with("Type", device.type())
                    .toString();
            String after = new LineOfSettings()
                    .with("Flags", flag(device.maker()))
                    .with("Cores", cores(node, device))
                    .withList("Links", links(node, device))
                    .toString();
            if (runs.isEmpty() || !(runs.getLast().before + runs.getLast().after).equals(before + after)) {
                runs.add(new Run(before, new ArrayList<>(), after));
            }
            runs.getLast().files.add(nextFile(device.maker(), used));
        }
        if (!runs.isEmpty()) {
            omissions.assume(
                    "that each node's GPUs have the first device files of their kind, in order; compare gres.conf with `berth device list --long` there");
        }
        return runs.stream()
                .map(run -> run.before + " File=" + HostList.fold(run.files) + " " + run.after)
                .toList();
    }

    private void noteType(Device device) {
        String type = device.type();
        if (type != null && type.contains("_")) {
            omissions.add(
                    "short names for " + type,
                    "Slurm matches only a whole type; shorten gpu_type to what your scripts ask for");
        }
    }

    private static boolean isMigInstance(Device device) {
        return device.isMigInstance()
                || (device.type() != null && MIG_TYPE.matcher(device.type()).matches());
    }

    private static String nextFile(Device.Maker maker, Map<String, Integer> used) {
        String stem = switch (maker) {
            case NVIDIA -> "/dev/nvidia";
            case INTEL, AMD -> "/dev/dri/renderD";
            case GAUDI -> "/dev/accel/accel";
        };
        return stem + (used.merge(stem, 1, Integer::sum) - 1 + (stem.endsWith("D") ? FIRST_RENDER_NODE : 0));
    }

    /** Which mask Slurm sets. It has none for Gaudi, whose runtime takes the files that it can open. */
    private static String flag(Device.Maker maker) {
        return switch (maker) {
            case NVIDIA -> "nvidia_gpu_env";
            case INTEL -> "intel_gpu_env";
            case AMD -> "amd_gpu_env";
            case GAUDI -> "no_gpu_env";
        };
    }

    /** Those of the device's socket, since Slurm places by whole sockets. It counts cores socket by socket. */
    private static @Nullable String cores(Node node, Device device) {
        Topology topology = node.topology();
        return topology.domain(node.slotOf(device).domain())
                .filter(_ -> node.sockets() > 1 && topology.sockets().size() == node.sockets())
                .flatMap(domain -> domain.cpus().stream().findFirst())
                .flatMap(topology::socketOfCpu)
                .map(socket -> topology.sockets().indexOf(socket) * node.coresPerSocket())
                .map(first -> CpuLists.format(IntStream.range(first, first + node.coresPerSocket())
                        .boxed()
                        .toList()))
                .orElse(null);
    }

    /** How many links lead to each of the node's devices, with -1 for itself. */
    private static List<Integer> links(Node node, Device device) {
        if (node.topology().slots().stream().allMatch(slot -> slot.links().isEmpty())) {
            return List.of();
        }
        var widths = new HashMap<>(Map.of(device.index(), -1));
        node.slotOf(device).links().forEach(link -> widths.put(link.peer(), requireNonNullElse(link.width(), 1)));
        return node.devices().stream()
                .map(peer -> widths.getOrDefault(peer.index(), 0))
                .toList();
    }
}
