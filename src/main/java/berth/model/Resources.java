package berth.model;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What a job asks for. Null means that it did not say, which is not the same as a default: it decides what berth
 * fills in, and which variables the job gets.
 *
 * @param cpusPerNode the least on each node, whatever its tasks need
 * @param memoryPerNode zero means all of each node's memory
 * @param byGres whether {@code --gres} gave the GPUs on each node, which unlike {@code --gpus-per-node} sets no variable
 * @param shards parts of one GPU on each node, instead of whole ones
 * @param exclusive all the CPUs and GPUs of its nodes
 * @param overcommit the CPUs of one task on each node, however many tasks there are
 * @param oneThreadPerCore each CPU that it asks for is a whole core
 */
@RecordBuilder
public record Resources(
        @Nullable NodeCount nodes,
        @Nullable Integer tasks,
        @Nullable Integer tasksPerNode,
        @Nullable Integer tasksPerGpu,
        @Nullable Integer cpusPerTask,
        @Nullable Integer cpusPerGpu,
        @Nullable Integer cpusPerNode,
        @Nullable Memory memoryPerNode,
        @Nullable Memory memoryPerCpu,
        @Nullable Memory memoryPerGpu,
        @Nullable Gpus gpusPerNode,
        @Nullable Gpus gpusInAll,
        @Nullable Gpus gpusPerTask,
        boolean byGres,
        @Nullable Gpus shards,
        boolean exclusive,
        boolean overcommit,
        boolean oneThreadPerCore)
        implements ResourcesBuilder.With {
    public static final Resources UNSAID = ResourcesBuilder.builder().build();

    public record NodeCount(int least, int most) {
        public NodeCount {
            if (least < 1 || most < least) {
                throw new IllegalArgumentException("not a range of nodes: " + least + "-" + most);
            }
        }
    }

    /** With the counts of tasks and GPUs that follow from each other written out. */
    public Resources resolved() {
        if (gpusPerTask != null && tasks == null && tasksPerNode == null) {
            if (gpusInAll != null) {
                return withTasks(Math.max(1, gpusInAll.count() / gpusPerTask.count()));
            }
            return gpusPerNode == null
                    ? this
                    : withTasksPerNode(Math.max(1, gpusPerNode.count() / gpusPerTask.count()));
        }
        if (tasksPerGpu == null) {
            return this;
        }
        if (gpusInAll != null) {
            return tasks != null ? this : withTasks(Math.multiplyExact(gpusInAll.count(), tasksPerGpu));
        }
        if (gpusPerNode != null) {
            return withTasksPerNode(Math.multiplyExact(gpusPerNode.count(), tasksPerGpu));
        }
        return tasks == null
                ? withGpusPerNode(new Gpus(1, null)).resolved()
                : withGpusInAll(new Gpus(Math.ceilDiv(tasks, tasksPerGpu), null));
    }

    public int cpusForEachTask() {
        return cpusPerTask == null ? 1 : cpusPerTask;
    }

    public int gpusOnEachNode() {
        return gpusPerNode == null ? 0 : gpusPerNode.count();
    }

    public int gpusForEachTask() {
        return gpusPerTask == null ? 0 : gpusPerTask.count();
    }

    public @Nullable String gpuType() {
        for (Gpus gpus : Arrays.<@Nullable Gpus>asList(gpusPerNode, gpusInAll, gpusPerTask, shards)) {
            if (gpus != null && gpus.type() != null) {
                return gpus.type();
            }
        }
        return null;
    }

    public boolean namesMemory() {
        return memoryPerNode != null || memoryPerCpu != null || memoryPerGpu != null;
    }

    public int leastNodes() {
        int byTasks = tasks != null && tasksPerNode != null ? Math.ceilDiv(tasks, tasksPerNode) : 1;
        int byGpus = gpusInAll != null && gpusPerNode != null ? gpusInAll.count() / gpusPerNode.count() : 1;
        return Math.max(nodes == null ? 1 : nodes.least(), Math.max(byTasks, byGpus));
    }

    public long tasksOn(int nodeCount) {
        return tasks != null ? tasks : (long) nodeCount * (tasksPerNode == null ? 1 : tasksPerNode);
    }

    public long gpusOn(int nodeCount) {
        return gpusInAll != null
                ? gpusInAll.count()
                : Math.max((long) nodeCount * gpusOnEachNode(), tasksOn(nodeCount) * gpusForEachTask());
    }
}
