package berth.schedule;

import berth.model.Memory;
import berth.model.Node;
import berth.model.Resources;
import berth.model.ResourcesBuilder;
import berth.model.Site;
import berth.model.Text;
import java.util.ArrayList;
import java.util.function.Consumer;

/**
 * The part of a discovered machine that goes with some of its GPUs. Slurm's one core and 1 GB would starve them, and
 * on one's own machine there is no guide to say so.
 */
record FairPart(Node node, int gpus) {
    /** Adds the cores and the memory that the request does not name. */
    static Resources give(Resources asked, Site site, Consumer<String> notes) {
        Node node = site.nodes().getFirst();
        long gpus = asked.gpusOn(1);
        boolean applies = site.isThisMachine()
                && !asked.exclusive()
                && gpus > 0
                && gpus <= node.devices().size();
        return applies ? new FairPart(node, (int) gpus).give(asked, notes) : asked;
    }

    private Resources give(Resources asked, Consumer<String> notes) {
        ResourcesBuilder filled = asked.with();
        var given = new ArrayList<String>();
        var options = new ArrayList<String>();
        if (asked.cpusPerTask() == null && asked.cpusPerGpu() == null && asked.cpusPerNode() == null) {
            filled.cpusPerNode(cpusFor(asked));
            given.add(Text.count(Math.max(cpusFor(asked), asked.tasksOn(1)), "CPU"));
            options.add("--cpus-per-task");
        }
        if (!asked.namesMemory()) {
            filled.memoryPerNode(memory());
            given.add(memory() + " of memory");
            options.add("--mem");
        }
        if (!given.isEmpty()) {
            notes.accept("the job gets %s, a fair part for %d of %s; to choose, use %s"
                    .formatted(
                            String.join(" and ", given),
                            gpus,
                            Text.count(node.devices().size(), "GPU"),
                            String.join(" and ", options)));
        }
        return filled.build();
    }

    private Memory memory() {
        return node.memory().times(gpus).dividedBy(node.devices().size());
    }

    /** Whole cores, and no more than the job's memory for each CPU allows. */
    private int cpusFor(Resources asked) {
        long cpus = (long) (asked.oneThreadPerCore() ? node.cores().size() : node.cpuCount())
                * gpus
                / node.devices().size();
        if (gpus < node.devices().size() && !asked.oneThreadPerCore()) {
            cpus -= cpus % node.threadsPerCore();
        }
        if (asked.memoryPerCpu() != null) {
            cpus = Math.min(cpus, memory().mebibytes() / asked.memoryPerCpu().mebibytes());
        }
        return (int) cpus;
    }
}
