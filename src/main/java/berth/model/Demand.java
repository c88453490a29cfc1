package berth.model;

import static java.util.Objects.requireNonNull;

/**
 * A request with the site's defaults filled in: what the scheduler must find.
 *
 * @param resources names its memory, by node or by CPU
 * @param leastCpusPerNode raises the CPUs above what the tasks need, to give a GPU job its fair part
 */
public record Demand(String partition, TimeLimit timeLimit, Resources resources, int leastCpusPerNode) {
    public Demand {
        if ((resources.memoryPerNode() == null) == (resources.memoryPerCpu() == null)) {
            throw new IllegalArgumentException("memory is needed either by node or by CPU: " + resources);
        }
    }

    public long cpusFor(long tasks) {
        return Math.max(leastCpusPerNode, tasks * resources.cpusForEachTask());
    }

    public long leastCpus() {
        return cpusFor(resources.tasksOn(resources.leastNodes()));
    }

    /** Zero where the job wants whole nodes, whose size is not known until it has them. */
    public Memory leastMemory() {
        return resources.memoryPerNode() != null
                ? resources.memoryPerNode().times(resources.leastNodes())
                : requireNonNull(resources.memoryPerCpu()).times(leastCpus());
    }

    public long leastGpus() {
        return resources.gpusOn(resources.leastNodes());
    }
}
