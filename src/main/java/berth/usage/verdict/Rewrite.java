package berth.usage.verdict;

import berth.model.Memory;
import berth.model.Resources;
import berth.model.TimeLimit;
import berth.slurm.Times;
import berth.usage.JobUse;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Words a job's needs in the options that it used. They are worded together because one resource often follows another:
 * with {@code --mem-per-gpu}, or with no word on memory at all, a job that gives up GPUs loses memory with them.
 */
final class Rewrite {
    private final Evidence evidence;
    private final JobUse job;
    private final Resources asked;
    private final List<Need> needs;
    private final GpuLines gpuLines;

    Rewrite(Evidence evidence, List<Need> needs) {
        this.evidence = evidence;
        this.job = evidence.job();
        this.asked = evidence.asked();
        this.needs = needs;
        this.gpuLines = new GpuLines(evidence);
    }

    /** None where no option can say it. */
    List<Change> changesFor(Need need) {
        return switch (need) {
            case Need.Devices devices -> withWhatFollowsGpus(gpuLines.changesFor(devices));
            case Need.Shards shards -> withWhatFollowsGpus(gpuLines.changesFor(shards));
            case Need.Cpus(int inAll) -> {
                List<Change> changes = cpus(inAll);
                yield changes.isEmpty() || givesUpGpus() ? changes : plus(changes, memoryToKeep());
            }
            case Need.NodeMemory(Memory size) -> memory(size);
            case Need.Time(TimeLimit limit) -> {
                TimeLimit written = job.request().timeLimit();
                yield List.of(new Change(written == null ? null : time(written), time(limit)));
            }
        };
    }

    private List<Change> withWhatFollowsGpus(List<Change> changes) {

        return changes.isEmpty() ? changes : plus(plus(changes, cpusToKeep()), memoryToKeep());
    }

    private List<Change> cpusToKeep() {
        if (need(Need.Cpus.class).isPresent()) {
            return List.of();
        }
        boolean orphaned = asked.cpusPerGpu() != null && gpusAfter() == 0;
        return orphaned || cpusAfter() > cpusLeft() ? cpus(cpusAfter()) : List.of();
    }

    private List<Change> memoryToKeep() {
        if (need(Need.NodeMemory.class).isPresent()) {
            return List.of();
        }
        Memory had = job.grant().memory().dividedBy(evidence.nodes());
        Memory wanted = evidence.peakBytes()
                .map(peak -> Need.NodeMemory.toHold(peak).size())
                .filter(had::exceeds)
                .orElse(had);
        boolean orphaned = asked.memoryPerGpu() != null && gpusAfter() == 0;
        // The peak is compared, and not the rounded size, so that a small job is told nothing.
        double used = evidence.peakBytes()
                .map(peak -> peak * Need.HEADROOM / (1 << 20))
                .orElse((double) had.mebibytes());
        return orphaned || Math.min(used, (double) had.mebibytes()) > had.mebibytes() * partOfMemoryLeft()
                ? memory(wanted)
                : List.of();
    }

    private double partOfMemoryLeft() {
        double ofCpus = Math.min(1, (double) cpusAfter() / job.grant().cpus());
        if (asked.memoryPerNode() != null) {
            return 1;
        }
        if (asked.memoryPerGpu() != null) {
            return partOfGpusLeft();
        }
        if (asked.memoryPerCpu() != null || gpusAfter() == 0) {
            return ofCpus;
        }
        // A site's default may follow either.
        return Math.min(ofCpus, partOfGpusLeft());
    }

    private List<Change> cpus(int inAll) {
        if (job.demand().resources().exclusive()) {
            return List.of();
        }
        if (asked.cpusPerGpu() != null && gpusAfter() > 0) {
            return changed("--cpus-per-gpu=", asked.cpusPerGpu(), divide(inAll, gpusAfter()));
        }
        int each = divide(inAll, tasksAfter());
        if (asked.cpusPerGpu() != null) {
            return List.of(new Change("--cpus-per-gpu=" + asked.cpusPerGpu(), "--cpus-per-task=" + each));
        }
        if (asked.cpusPerNode() != null && asked.cpusPerTask() == null) {
            return changed("--mincpus=", asked.cpusPerNode(), divide(inAll, evidence.nodes()));
        }
        boolean leastAlready = asked.cpusPerTask() == null && each == 1;
        return leastAlready ? List.of() : changed("--cpus-per-task=", asked.cpusPerTask(), each);
    }

    /** More CPUs are rounded down, since they must fit the node, and fewer are rounded up. */
    private int divide(int cpus, long parts) {
        return (int) Math.max(1, cpus > job.grant().cpus() ? cpus / parts : Math.ceilDiv(cpus, parts));
    }

    private List<Change> memory(Memory onANode) {
        Memory inAll = onANode.times(nodesAfter());
        if (asked.memoryPerCpu() != null) {
            return changed("--mem-per-cpu=", asked.memoryPerCpu(), part(inAll, cpusAfter()));
        }
        if (asked.memoryPerGpu() == null) {
            return changed("--mem=", asked.memoryPerNode(), onANode);
        }
        return gpusAfter() > 0
                ? changed("--mem-per-gpu=", asked.memoryPerGpu(), part(inAll, gpusAfter()))
                : List.of(new Change("--mem-per-gpu=" + asked.memoryPerGpu(), "--mem=" + onANode));
    }

    /** Rounded up to a gigabyte, or below that to a quarter of one. */
    private static Memory part(Memory whole, int parts) {
        long mebibytes = Math.ceilDiv(whole.mebibytes(), parts);
        long unit = mebibytes > 1024 ? 1024 : 256;
        return new Memory(Math.ceilDiv(mebibytes, unit) * unit);
    }

    private boolean givesUpGpus() {
        return need(Need.Shards.class).filter(shards -> shards.shrinks(job)).isPresent()
                || fewerGpus().isPresent();
    }

    private Optional<Need.Devices> fewerGpus() {
        return need(Need.Devices.class)
                .filter(need -> !gpuLines.changesFor(need).isEmpty());
    }

    /** The whole GPUs that it would have with all the changes made. */
    private int gpusAfter() {
        if (need(Need.Shards.class).isPresent() || job.grant().shards() > 0) {
            return 0;
        }
        return fewerGpus()
                .map(need -> asked.gpusPerNode() == null ? need.inAll() : need.mostOnANode() * nodesAfter())
                .orElse(job.gpus().size());
    }

    private int nodesAfter() {
        return fewerGpus()
                .filter(_ -> asked.nodes() != null)
                .map(Need.Devices::nodes)
                .orElse(evidence.nodes());
    }

    private long tasksAfter() {
        boolean oneTask = asked.gpusForEachTask() == 1
                && fewerGpus().filter(need -> need.inAll() == 1).isPresent();
        return oneTask ? 1 : job.demand().resources().tasksOn(nodesAfter());
    }

    /** Of those on each node. */
    private double partOfGpusLeft() {
        return givesUpGpus()
                ? (double) gpusAfter()
                        / nodesAfter()
                        * evidence.nodes()
                        / job.gpus().size()
                : 1;
    }

    /** What it would have with its GPUs changed and nothing else. */
    private int cpusLeft() {
        if (!givesUpGpus() || asked.cpusPerNode() != null) {
            return job.grant().cpus();
        }
        if (asked.cpusPerTask() != null) {
            return (int) Math.min(job.grant().cpus(), tasksAfter() * asked.cpusPerTask());
        }
        return (int) Math.max(
                tasksAfter(),
                (long) job.grant().cpus() * gpusAfter() / job.gpus().size());
    }

    private int cpusAfter() {
        int had = job.grant().cpus();
        int used = evidence.cores()
                .map(cores -> Math.min(had, Need.Cpus.toCover(cores).inAll()))
                .orElse(had);
        return need(Need.Cpus.class).map(Need.Cpus::inAll).orElse(Math.max(cpusLeft(), used));
    }

    private <T extends Need> Optional<T> need(Class<T> kind) {
        return needs.stream().filter(kind::isInstance).map(kind::cast).findFirst();
    }

    private static String time(TimeLimit limit) {
        return "--time=" + Times.limit(limit, Times::full);
    }

    private static <T> List<Change> changed(String option, @Nullable T from, T to) {
        return to.equals(from) ? List.of() : List.of(new Change(from == null ? null : option + from, option + to));
    }

    private static List<Change> plus(List<Change> some, List<Change> more) {
        return Stream.concat(some.stream(), more.stream()).toList();
    }
}
