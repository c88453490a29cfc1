package berth.schedule;

import berth.model.Demand;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Resources;
import berth.model.Site;
import berth.model.Text;
import java.util.ArrayList;
import java.util.Optional;

/**
 * The part of a discovered machine that goes with some of its GPUs. Slurm's one core and 1 GB would starve them, and
 * on one's own machine there is no guide to say so.
 */
record FairPart(Node node, int gpus) {
    static Optional<FairPart> of(Resources asked, Site site) {
        Node node = site.nodes().getFirst();
        long gpus = asked.gpusOn(1);
        boolean applies =
                !site.simulated() && gpus > 0 && gpus <= node.devices().size();
        return applies ? Optional.of(new FairPart(node, (int) gpus)) : Optional.empty();
    }

    Memory memory() {
        return node.memory().times(gpus).dividedBy(node.devices().size());
    }

    /** Whole cores, and no more than the job's memory for each CPU allows. */
    int cpusFor(Resources filled) {
        int threads = node.cores().getFirst().cpus().size();
        long cpus = (long) node.cpuCount() * gpus / node.devices().size();
        if (gpus < node.devices().size()) {
            cpus -= cpus % threads;
        }
        if (filled.memoryPerCpu() != null) {
            cpus = Math.min(cpus, memory().mebibytes() / filled.memoryPerCpu().mebibytes());
        }
        return (int) cpus;
    }

    Optional<String> note(Resources asked, Demand demand) {
        var given = new ArrayList<String>();
        var options = new ArrayList<String>();
        if (asked.cpusPerTask() == null) {
            given.add(Text.count(demand.leastCpus(), "CPU"));
            options.add("--cpus-per-task");
        }
        if (!Admission.namesMemory(asked)) {
            given.add(memory() + " of memory");
            options.add("--mem");
        }
        if (given.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of("the job gets %s, a fair part for %d of %s; to choose, use %s"
                .formatted(
                        String.join(" and ", given),
                        gpus,
                        Text.count(node.devices().size(), "GPU"),
                        String.join(" and ", options)));
    }
}
