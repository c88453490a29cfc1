package berth.slurm;

import static java.util.stream.Collectors.joining;

import berth.model.Memory;
import berth.model.Node;
import berth.model.Share;
import java.util.List;
import java.util.stream.Stream;

/** An amount of the resources that Slurm tracks. It lists them in one order in the queue and another in the history. */
public record Tres(long cpus, Memory memory, long nodes, long gpus) {
    public static final Tres NONE = new Tres(0, Memory.NONE, 0, 0);

    public static Tres of(List<Share> shares) {
        return shares.stream()
                .map(share -> new Tres(
                        share.cpus().size(),
                        share.memory(),
                        1,
                        share.wholeDevices().size()))
                .reduce(NONE, Tres::plus);
    }

    /** All that these nodes have. */
    public static Tres ofNodes(List<Node> nodes) {
        return nodes.stream()
                .map(node -> new Tres(
                        node.cpuCount(), node.memory(), 1, node.devices().size()))
                .reduce(NONE, Tres::plus);
    }

    public Tres plus(Tres other) {
        return new Tres(cpus + other.cpus, memory.plus(other.memory), nodes + other.nodes, gpus + other.gpus);
    }

    /** As squeue and scontrol write it: "cpu=8,mem=3G,node=2,billing=8,gres/gpu=4". */
    public String inQueue() {
        return list(
                part("cpu", cpus),
                part(Units.SUITABLE),
                part("node", nodes),
                part("billing", cpus),
                part("gres/gpu", gpus));
    }

    /** As sacct writes a job's: "billing=8,cpu=8,gres/gpu=4,mem=3G,node=2". */
    public String billed(Units units) {
        return list(part("billing", cpus), unbilled(units));
    }

    /** As sacct writes a step's, and sacctmgr a limit. */
    public String unbilled(Units units) {
        return list(part("cpu", cpus), part("gres/gpu", gpus), part(units), part("node", nodes));
    }

    private String part(Units units) {
        return memory.equals(Memory.NONE) ? "" : "mem=" + units.memory(memory);
    }

    private static String part(String name, long count) {
        return count == 0 ? "" : name + "=" + count;
    }

    private static String list(String... parts) {
        return Stream.of(parts).filter(part -> !part.isEmpty()).collect(joining(","));
    }
}
