package berth.model;

import org.jspecify.annotations.Nullable;

/**
 * What a job asks for. Null means that it did not say, which is not the same as a default: it decides what berth
 * fills in, and which variables the job gets.
 *
 * @param memoryPerNode zero means all of each node's memory
 * @param byGres whether {@code --gres} gave the GPUs on each node, which unlike {@code --gpus-per-node} sets no variable
 */
public record Resources(
        @Nullable NodeCount nodes,
        @Nullable Integer tasks,
        @Nullable Integer tasksPerNode,
        @Nullable Integer cpusPerTask,
        @Nullable Memory memoryPerNode,
        @Nullable Memory memoryPerCpu,
        @Nullable Gpus gpusPerNode,
        @Nullable Gpus gpusInAll,
        boolean byGres) {

    public record NodeCount(int least, int most) {
        public NodeCount {
            if (least < 1 || most < least) {
                throw new IllegalArgumentException("not a range of nodes: " + least + "-" + most);
            }
        }
    }

    public int cpusForEachTask() {
        return cpusPerTask == null ? 1 : cpusPerTask;
    }

    public int gpusOnEachNode() {
        return gpusPerNode == null ? 0 : gpusPerNode.count();
    }

    public @Nullable String gpuType() {
        if (gpusPerNode != null && gpusPerNode.type() != null) {
            return gpusPerNode.type();
        }
        return gpusInAll == null ? null : gpusInAll.type();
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
        return gpusInAll != null ? gpusInAll.count() : (long) nodeCount * gpusOnEachNode();
    }

    public Resources withMemory(@Nullable Memory perNode, @Nullable Memory perCpu) {
        return new Resources(nodes, tasks, tasksPerNode, cpusPerTask, perNode, perCpu, gpusPerNode, gpusInAll, byGres);
    }

    public Resources asOneTask() {
        return new Resources(null, 1, null, cpusPerTask, memoryPerNode, memoryPerCpu, gpusPerNode, gpusInAll, byGres);
    }
}
