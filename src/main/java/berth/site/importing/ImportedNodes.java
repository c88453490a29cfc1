package berth.site.importing;

import static java.util.Objects.requireNonNull;

import berth.model.Memory;
import berth.model.Node;
import berth.site.Omissions;
import berth.site.SimulatedHardware;
import berth.site.SiteBounds;
import berth.site.SiteFile;
import berth.slurm.HostList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Turns NodeName lines into nodes, in the order in which Slurm gives them to jobs. */
final class ImportedNodes {
    private static final List<String> READ = List.of(
            "NodeName",
            "CPUs",
            "Procs",
            "Boards",
            "Sockets",
            "SocketsPerBoard",
            "CoresPerSocket",
            "ThreadsPerCore",
            "RealMemory",
            "TmpDisk",
            "Weight",
            "Feature",
            "Features",
            "Gres",
            "State");

    private final SlurmConf conf;
    private final ImportedGpus gpus;
    private final Omissions omissions;
    private final SimulatedHardware hardware = new SimulatedHardware();

    ImportedNodes(SlurmConf conf, ImportedGpus gpus, Omissions omissions) {
        this.conf = conf;
        this.gpus = gpus;
        this.omissions = omissions;
    }

    List<Node> read() {
        var nodes = new LinkedHashMap<String, Node>();
        for (ConfLine line : conf.all("NodeName")) {
            String list = line.subject().value();
            if (line.says("State", "FUTURE")) {
                omissions.add(list, "their state is FUTURE");
                continue;
            }
            if (line.says("State", "DOWN", "DRAIN", "FAIL", "FAILING")) {
                omissions.add("the state of " + list, "all nodes start in service; `scontrol update` drains one");
            }
            line.noteUnread(READ, "berth's nodes have no such setting", omissions);
            Node pattern = withoutGpus(line);
            UnaryOperator<Node> withGpus = gpus.of(line, pattern);
            for (String name : line.hosts(list)) {
                if (nodes.put(name, withGpus.apply(pattern.withName(name))) != null) {
                    throw line.problem("the node " + name + " is described twice");
                }
                if (nodes.size() > HostList.MOST_NAMES) {
                    throw line.problem("this takes the site past berth's limit of " + HostList.MOST_NAMES + " nodes");
                }
            }
        }
        return HostList.sorted(List.copyOf(nodes.keySet())).stream()
                .map(name -> requireNonNull(nodes.get(name)))
                .toList();
    }

    private Node withoutGpus(ConfLine line) {
        Node node = withProcessors(line);
        Memory memory = line.memory("RealMemory").orElseGet(() -> {
            Memory perCpu = conf.setting("DefMemPerCPU").memory("DefMemPerCPU").orElse(SiteFile.DEFAULT_MEMORY_PER_CPU);
            omissions.assume(perCpu + " for each CPU on the nodes that have no RealMemory");
            return perCpu.times(node.cpuCount());
        });
        return node.with()
                .memory(memory)
                .features(features(line))
                .scratch(line.memory("TmpDisk").orElse(Memory.NONE))
                .weight(line.number("Weight", 0, Integer.MAX_VALUE, omissions).orElse(1))
                .build();
    }

    /** Any of the counts may be missing, and follows from the others. CPUs may count cores and not threads. */
    private Node withProcessors(ConfLine line) {
        long threads = count(line, "ThreadsPerCore").orElse(1L);
        Optional<Long> cores = count(line, "CoresPerSocket");
        long boards = count(line, "Boards").orElse(1L);
        Optional<Long> statedSockets = count(line, "SocketsPerBoard", "Sockets").map(onEach -> onEach * boards);
        long cpus = count(line, "CPUs", "Procs").orElse(statedSockets.orElse(boards) * cores.orElse(1L) * threads);
        if (cpus > SiteBounds.MOST_CPUS) {
            throw line.problem("a simulated node may have " + SiteBounds.MOST_CPUS + " CPUs at most");
        }
        long sockets = statedSockets.orElse(Math.max(1, cpus / (cores.orElse(1L) * threads)));
        if (cpus == sockets * cores.orElse(1L)) {
            threads = 1;
        }
        if (cpus % (sockets * threads) != 0) {
            omissions.add(
                    "the sockets and threads of " + line.subject().value(), "they do not add up to the number of CPUs");
            sockets = 1;
            threads = 1;
        }
        return Node.of("", hardware.cores((int) cpus, (int) threads), Memory.NONE, List.of())
                .withSockets((int) sockets);
    }

    private static Optional<Long> count(ConfLine line, String... names) {
        Optional<Long> count = line.number(names).filter(number -> number > 0);
        if (count.orElse(1L) > SiteBounds.MOST_CPUS) {
            throw line.problem(names[0] + " may be " + SiteBounds.MOST_CPUS + " at most on a simulated node");
        }
        return count;
    }

    private List<String> features(ConfLine line) {
        var features = new LinkedHashSet<String>();
        for (String feature : line.list("Feature", "Features")) {
            if (SiteBounds.FEATURE.matcher(feature).matches()) {
                features.add(feature);
            } else {
                omissions.add("the feature " + feature, "--constraint could not name it");
            }
        }
        return List.copyOf(features);
    }
}
