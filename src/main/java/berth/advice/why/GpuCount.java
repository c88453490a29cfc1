package berth.advice.why;

import berth.model.Gpus;
import berth.model.Resources;
import java.util.ArrayList;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A request's one count of GPUs, and the option that gave it.
 *
 * @param prefix what goes before the count in that option's value
 * @param field scontrol can change only {@code --gres}; with another option the job would lose that option's variable
 */
record GpuCount(
        Gpus gpus,
        String option,
        String prefix,
        @Nullable String field,
        BiFunction<Resources, Gpus, Resources> wither) {
    /** Empty where it has none, or has several that must agree. */
    static Optional<GpuCount> of(Resources asked) {
        var counts = new ArrayList<GpuCount>();
        if (asked.gpusPerNode() != null) {
            counts.add(
                    asked.byGres()
                            ? new GpuCount(asked.gpusPerNode(), "--gres", "gpu:", "Gres", Resources::withGpusPerNode)
                            : new GpuCount(
                                    asked.gpusPerNode(), "--gpus-per-node", "", null, Resources::withGpusPerNode));
        }
        if (asked.gpusInAll() != null) {
            counts.add(new GpuCount(asked.gpusInAll(), "--gpus", "", null, Resources::withGpusInAll));
        }
        if (asked.gpusPerTask() != null) {
            counts.add(new GpuCount(asked.gpusPerTask(), "--gpus-per-task", "", null, Resources::withGpusPerTask));
        }
        if (asked.shards() != null) {
            counts.add(new GpuCount(asked.shards(), "--gres", "shard:", "Gres", Resources::withShards));
        }
        boolean tiedToTasks = asked.tasksPerGpu() != null && asked.tasks() != null;
        return counts.size() == 1 && !tiedToTasks ? Optional.of(counts.getFirst()) : Optional.empty();
    }

    Edit changedTo(Gpus other) {
        double size = other.count() == gpus.count() ? 0.4 : 1 - (double) other.count() / gpus.count();
        return Edit.setting(
                Edit.Topic.GPUS,
                size,
                option,
                field,
                prefix + other,
                Edit.resources(resources -> wither.apply(resources, other)));
    }
}
