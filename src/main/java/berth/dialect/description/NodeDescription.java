package berth.dialect.description;

import static java.util.stream.Collectors.joining;

import berth.dialect.SlurmCommands;
import berth.engine.Snapshot;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Partition;
import berth.os.Disk;
import berth.os.Load;
import berth.slurm.DateStyle;
import berth.slurm.NodeUse;
import berth.slurm.Tres;
import berth.slurm.Units;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The lines of {@code scontrol show node}. A simulated node has no readings of its own. */
public final class NodeDescription {
    private static final String NONE = "(null)";

    private final Snapshot snapshot;
    private final DateStyle dates;
    private final boolean detailed;
    private final Map<String, List<String>> partitionsByNode = new HashMap<>();
    private final String system = Stream.of("ostype", "osrelease", "version")
            .map(part -> proc("sys/kernel/" + part, "(.*)").orElse(""))
            .collect(joining(" "));
    private final Optional<Instant> boot =
            proc("stat", "btime (\\d+)").map(seconds -> Instant.ofEpochSecond(Long.parseLong(seconds)));
    private final Optional<Instant> serviceStart =
            ProcessHandle.current().info().startInstant();

    public NodeDescription(Snapshot snapshot, DateStyle dates, boolean detailed) {
        this.snapshot = snapshot;
        this.dates = dates;
        this.detailed = detailed;
        for (Partition partition : snapshot.site().partitions()) {
            partition
                    .nodes()
                    .forEach(node -> partitionsByNode
                            .computeIfAbsent(node, _ -> new ArrayList<>())
                            .add(partition.name()));
        }
    }

    public List<String> lines(NodeUse use) {
        Node node = use.node();
        String features = node.allFeatures().isEmpty() ? NONE : String.join(",", node.allFeatures());
        var lines = new ArrayList<String>();
        lines.add("NodeName=%s Arch=%s CoresPerSocket=%s "
                .formatted(
                        node.name(), System.getProperty("os.arch").replace("amd64", "x86_64"), node.coresPerSocket()));
        lines.add("CPUAlloc=%1$s CPUEfctv=%2$s CPUTot=%2$s CPULoad=%3$s"
                .formatted(use.cpus(), node.cpuCount(), reading(Load::average)));
        lines.add("AvailableFeatures=" + features);
        lines.add("ActiveFeatures=" + features);
        lines.add("Gres=" + use.gres());
        if (detailed) {
            lines.add("GresDrain=N/A");
            lines.add("GresUsed=" + use.gresUsed());
        }
        lines.add("NodeAddr=%s NodeHostName=%s Version=%s"
                .formatted(
                        snapshot.site().simulated() ? "127.0.0.1" : node.name(),
                        node.name(),
                        SlurmCommands.SLURM_RELEASE));
        lines.add("OS=" + system + " ");
        lines.add("RealMemory=%s AllocMem=%s FreeMem=%s Sockets=%s Boards=1"
                .formatted(
                        node.memory().mebibytes(),
                        use.memory().mebibytes(),
                        reading(() -> Load.freeMemory().map(Memory::mebibytes)),
                        node.sockets()));
        lines.add("State=%s ThreadsPerCore=%s TmpDisk=%s Weight=%s Owner=N/A MCS_label=N/A"
                .formatted(
                        use.completeState(),
                        node.threadsPerCore(),
                        node.scratch().mebibytes(),
                        node.weight()));
        Optional.ofNullable(partitionsByNode.get(node.name()))
                .ifPresent(names -> lines.add("Partitions=" + String.join(",", names) + " "));
        lines.add("BootTime=" + dates.write(boot, "None") + " SlurmdStartTime=" + dates.write(serviceStart, "None"));
        lines.add("LastBusyTime=" + (use.shares().isEmpty() ? "Unknown" : dates.write(snapshot.taken())));
        lines.add("CfgTRES="
                + new Tres(node.cpuCount(), node.memory(), 0, node.devices().size()).inQueue());
        lines.add("AllocTRES=" + allocated(use));
        lines.addAll(List.of(
                "CapWatts=n/a",
                "CurrentWatts=0 AveWatts=0",
                "ExtSensorsJoules=n/s ExtSensorsWatts=0 ExtSensorsTemp=n/s"));
        use.drain()
                .ifPresent(drain -> lines.add(
                        "Reason=%s [%s@%s]".formatted(drain.reason(), drain.by().name(), dates.write(drain.since()))));
        return lines;
    }

    private static String allocated(NodeUse use) {
        int gpus = use.shares().stream()
                .mapToInt(share -> share.wholeDevices().size())
                .sum();
        return use.shares().isEmpty()
                ? ""
                : "cpu=" + use.cpus() + ",mem=" + Units.SUITABLE.memory(use.memory())
                        + (gpus == 0 ? "" : ",gres/gpu=" + gpus);
    }

    private String reading(Supplier<Optional<?>> gauge) {
        return snapshot.site().simulated()
                ? "N/A"
                : gauge.get().map(Object::toString).orElse("N/A");
    }

    /** The group of the first line that matches. */
    private static Optional<String> proc(String file, String line) {
        return Disk.read(Path.of("/proc", file)).stream()
                .flatMap(String::lines)
                .map(Pattern.compile(line)::matcher)
                .filter(Matcher::matches)
                .map(found -> found.group(1))
                .findFirst();
    }
}
