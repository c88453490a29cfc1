package berth.advice.check.site;

import berth.advice.check.Finding;
import berth.advice.check.Place;
import berth.model.Demand;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Resources;
import berth.model.Text;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

final class TooMuchMemory implements SiteRule {
    /** From here up a correction is in whole gigabytes, which costs a tenth at most. */
    private static final long ROUNDED_FROM_MEBIBYTES = 10 * 1024;

    @Override
    public String code() {
        return "too-much-memory";
    }

    @Override
    public String manual() {
        return """
                No node that suits the job has that much memory, so it would be refused. `--mem` counts for each node, and \
                `--mem-per-cpu` and `--mem-per-gpu` multiply, as the partition's default does. A node has somewhat less to give \
                than its nominal size.""";
    }

    @Override
    public boolean objectsTo(Attempt attempt) {
        return attempt.cannotHold(attempt.parts().untimed());
    }

    @Override
    public List<String> suspects(Attempt attempt) {
        List<String> named = attempt.given(option(attempt));
        return named.isEmpty() ? TooManyCpus.counts(attempt) : named;
    }

    @Override
    public Stream<Remedy> remedies(Attempt attempt) {
        return less(this, attempt);
    }

    @Override
    public Finding describe(Attempt attempt, Place place) {
        Demand demand = attempt.demand();
        Resources filled = demand.resources();
        EligibleNodes eligible =
                EligibleNodes.of(attempt).withItsGpus().with(node -> node.cpuCount() >= filled.cpusForEachTask());
        long tasks = TooManyCpus.tasksOnFullestNode(filled);
        long gpus = Math.max(1, Math.max(filled.gpusOnEachNode(), tasks * filled.gpusForEachTask()));
        long times = filled.memoryPerCpu() != null
                ? demand.cpusFor(tasks, filled.gpusOnEachNode())
                : filled.memoryPerGpu() != null ? gpus : 1;
        Memory unit = Stream.of(filled.memoryPerCpu(), filled.memoryPerGpu(), filled.memoryPerNode())
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
        boolean onOneNode = unit.mebibytes() > eligible.most(TooMuchMemory::mebibytes) / times;
        String message = onOneNode
                ? eligible.noneHas(product(unit, times) + " of memory")
                : eligible.cannotGive("that much memory");
        String each = filled.memoryPerCpu() != null ? "CPU" : filled.memoryPerGpu() != null ? "GPU" : "node";
        Finding finding = finding(place, message)
                .withLabel(times > 1 ? "%s for each of %s on a node".formatted(unit, Text.count(times, each)) : "")
                .note(eligible.largest(TooMuchMemory::mebibytes, size -> new Memory(size).toString()));
        return attempt.request().resources().namesMemory()
                ? finding
                : finding.note("the job names no memory, and the default is " + unit + " for each " + each);
    }

    /** The most memory that cures the rule. */
    static Stream<Remedy> less(SiteRule rule, Attempt attempt) {
        long most = attempt.site().nodes().stream()
                .mapToLong(TooMuchMemory::mebibytes)
                .max()
                .orElse(0);
        return rule.largest(
                attempt,
                most,
                size -> Remedy.set(
                        option(attempt), new Memory(size < ROUNDED_FROM_MEBIBYTES ? size : size - size % 1024)));
    }

    /** The one in force, or the one to add. */
    private static String option(Attempt attempt) {
        Resources asked = attempt.request().resources();
        return asked.memoryPerCpu() != null ? "mem-per-cpu" : asked.memoryPerGpu() != null ? "mem-per-gpu" : "mem";
    }

    private static String product(Memory unit, long times) {
        return unit.mebibytes() > Long.MAX_VALUE / times
                ? times + " times " + unit
                : unit.times(times).toString();
    }

    private static long mebibytes(Node node) {
        return node.memory().mebibytes();
    }
}
