package berth.usage.verdict;

import berth.model.Gpus;
import berth.model.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a need for fewer GPUs, or for other shards, in the option that the job used. Where several options count the
 * GPUs together, no one change is sure to keep them in agreement, so none is given.
 */
final class GpuLines {
    private final Resources asked;
    private final int nodes;
    private final int shardsPerGpu;
    private final boolean wholeNodes;

    GpuLines(Evidence evidence) {
        this.asked = evidence.asked();
        this.nodes = evidence.nodes();
        this.shardsPerGpu = evidence.job().grant().shardsPerGpu();
        this.wholeNodes = evidence.job().demand().resources().exclusive();
    }

    List<Change> changesFor(Need.Devices need) {
        if (wholeNodes) {
            return List.of();
        }
        if (need.inAll() == 0) {
            return removals();
        }
        if (written().size() != 1 || asked.shards() != null) {
            return List.of();
        }
        if (asked.gpusPerTask() != null) {
            return forTasks(need, asked.gpusPerTask());
        }
        var changes = new ArrayList<Change>();
        if (asked.gpusInAll() != null) {
            changes.add(recount("--gpus=", asked.gpusInAll(), need.inAll()));
        } else if (asked.gpusPerNode() != null
                && need.mostOnANode() < asked.gpusPerNode().count()) {
            changes.add(recount(perNode(), asked.gpusPerNode(), need.mostOnANode()));
        }
        if (need.nodes() < nodes && asked.nodes() != null) {
            changes.add(new Change("--nodes=" + nodes, "--nodes=" + need.nodes()));
        }
        return changes;
    }

    List<Change> changesFor(Need.Shards need) {
        List<String> written = written();
        if (written.isEmpty()) {
            return List.of();
        }
        String shards = need.count() < shardsPerGpu
                ? "--gres=shard:" + new Gpus(need.count(), asked.gpuType())
                : "--gres=gpu:" + new Gpus(1, asked.gpuType());
        return Stream.concat(
                        Stream.of(new Change(written.getFirst(), shards)),
                        removals().stream().skip(1))
                .toList();
    }

    private List<Change> forTasks(Need.Devices need, Gpus each) {
        long tasks = asked.tasksOn(nodes);
        if (tasks == 1) {
            return List.of(recount("--gpus-per-task=", each, need.inAll()));
        }
        // Which task used which GPU is not known, but one that was alone in using any can be the only task.
        if (need.inAll() > 1 || nodes > 1 || (asked.tasks() == null) == (asked.tasksPerNode() == null)) {
            return List.of();
        }
        if (each.count() > 1) {
            return List.of(recount("--gpus-per-task=", each, 1));
        }
        String option = asked.tasks() == null ? "--ntasks-per-node=" : "--ntasks=";
        return List.of(new Change(option + tasks, option + 1));
    }

    private List<Change> removals() {
        return written().stream().map(option -> new Change(option, null)).toList();
    }

    private List<String> written() {
        var options = new ArrayList<String>();
        BiConsumer<String, @Nullable Object> add = (option, value) -> {
            if (value != null) {
                options.add(option + value);
            }
        };
        add.accept(perNode(), asked.gpusPerNode());
        add.accept("--gpus=", asked.gpusInAll());
        add.accept("--gpus-per-task=", asked.gpusPerTask());
        add.accept("--gres=shard:", asked.shards());
        add.accept("--ntasks-per-gpu=", asked.tasksPerGpu());
        return options;
    }

    private String perNode() {
        return asked.byGres() ? "--gres=gpu:" : "--gpus-per-node=";
    }

    private static Change recount(String option, Gpus old, int count) {
        return new Change(option + old, option + new Gpus(count, old.type()));
    }
}
