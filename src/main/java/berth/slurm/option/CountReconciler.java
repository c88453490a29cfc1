package berth.slurm.option;

import static java.util.Objects.requireNonNullElse;

import berth.model.Memory;
import berth.model.Problem;
import berth.model.Resources;
import berth.slurm.Counts;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Makes a new job's counts of nodes, tasks and GPUs agree, as sbatch does before it submits. The complaints are
 * Slurm's own lines.
 */
final class CountReconciler {
    private static final String FAILED = "Failed to validate job spec";

    private final Consumer<String> warnings;
    private Resources asked;

    CountReconciler(Resources given, Consumer<String> warnings) {
        this.asked = given;
        this.warnings = warnings;
    }

    Resources reconcile(Arguments options) {
        checkConflicts();
        GpuOptions.checkTypes(Stream.of(
                        GpuOptions.byGres(options),
                        GpuOptions.counted(options, "gpus-per-node"),
                        GpuOptions.inAll(options),
                        GpuOptions.perTask(options))
                .flatMap(Optional::stream)
                .filter(gpus -> gpus.count() > 0)
                .toList());
        if (asked.tasks() == null && asked.tasksPerNode() == null && options.has("extra-node-info")) {
            setTasks((long) asked.leastNodes() * CpuShape.of(options).leastThreads());
        }
        fitNodesToTasks(options);
        fitNodesToGpus();
        fitTasksToTheirGpus();
        fitTasksToEachGpu();
        checkNeedOfGpus();
        if (asked.nodes() != null && options.has("use-min-nodes")) {
            setNodes(asked.leastNodes(), asked.leastNodes());
        }
        return asked;
    }

    private void checkConflicts() {
        if (asked.tasksPerGpu() != null && (asked.gpusPerTask() != null || asked.tasksPerNode() != null)) {
            throw BadOption.fatal((asked.gpusPerTask() != null ? "--gpus-per-task" : "--ntasks-per-node")
                    + " is mutually exclusive with --ntasks-per-gpu and SLURM_NTASKS_PER_GPU");
        }
        if (asked.cpusPerGpu() != null && asked.cpusPerTask() != null) {
            throw GpuOptions.disagreement("--cpus-per-gpu is mutually exclusive with --cpus-per-task");
        }
        if (asked.shards() != null && hasGpus()) {
            throw GpuOptions.invalid("a job takes either whole GPUs or shards of one; ask for one kind");
        }
    }

    private void fitNodesToTasks(Arguments options) {
        Integer tasks = asked.tasks();
        Resources.NodeCount nodes = asked.nodes();
        if (tasks == null) {
            return;
        }
        if (nodes == null) {
            if (options.has("spread-job")) {
                setNodes(asked.leastNodes(), tasks);
            }
        } else if (tasks < nodes.least()) {
            warnings.accept(tooFewTasks(tasks, nodes.least()));
            setNodes(tasks, tasks);
        } else {
            setNodes(Math.min(asked.leastNodes(), Math.min(tasks, nodes.most())), Math.min(tasks, nodes.most()));
        }
    }

    static String tooFewTasks(int tasks, int nodes) {
        return "can't run %d processes on %d nodes, setting nnodes to %d".formatted(tasks, nodes, tasks);
    }

    private void fitNodesToGpus() {
        if (asked.gpusInAll() == null) {
            return;
        }
        int gpus = asked.gpusInAll().count();
        int perNode = asked.gpusOnEachNode();
        Resources.NodeCount nodes = asked.nodes();
        if (perNode > gpus) {
            throw GpuOptions.disagreement("Failed to ensure --gpus >= --gres=gpu/--gpus-per-node >= --gpus-per-socket");
        }
        if (perNode > 0) {
            int needed = gpus / perNode;
            if (gpus % perNode != 0) {
                throw GpuOptions.disagreement(FAILED + ", --gpus is not multiple of --gres=gpu/--gpus-per-node");
            }
            if (nodes != null && (needed < nodes.least() || needed > nodes.most())) {
                throw GpuOptions.disagreement(FAILED + ". Based on --gpu and --gres=gpu/--gpus-per-node required nodes"
                        + " (%d) doesn't fall between min_nodes (%d) and max_nodes (%d) boundaries."
                                .formatted(needed, nodes.least(), nodes.most()));
            }
            setNodes(needed, needed);
        } else if (nodes != null) {
            if (gpus < nodes.least()) {
                throw GpuOptions.disagreement(FAILED + ", --gpus < -N");
            }
            setNodes(nodes.least(), Math.min(gpus, nodes.most()));
        }
    }

    /** For {@code --gpus-per-task}. */
    private void fitTasksToTheirGpus() {
        int each = asked.gpusForEachTask();
        int perNode = asked.gpusOnEachNode();
        if (each == 0) {
            return;
        }
        if ((perNode > 0 && perNode < each)
                || (asked.gpusInAll() != null && asked.gpusInAll().count() < each)) {
            throw GpuOptions.disagreement("Failed to ensure --gpus >= --gpus-per-task");
        }
        if (asked.gpusInAll() != null) {
            int gpus = asked.gpusInAll().count();
            if (gpus % each != 0) {
                throw GpuOptions.disagreement(FAILED + ", --gpus not multiple of --gpus-per-task");
            }
            if (asked.tasks() != null && asked.tasks() != gpus / each) {
                throw GpuOptions.disagreement(FAILED
                        + ". Based on --gpus and --gpus-per-task number of requested tasks differ from -n/--ntasks.");
            }
            setTasks(gpus / each);
        } else if (asked.tasks() == null && asked.tasksPerNode() == null) {
            if (asked.nodes() == null) {
                throw GpuOptions.disagreement(
                        FAILED + ". --gpus-per-task used without either --gpus or -n/--ntasks is not allowed.");
            }
            setTasks((long) asked.nodes().least() * Math.max(1, perNode / each));
        }
        if (perNode > 0 && asked.tasksPerNode() != null && (long) asked.tasksPerNode() * each != perNode) {
            throw GpuOptions.disagreement(FAILED + ". Based on --gres=gpu/--gpus-per-node and --gpus-per-task"
                    + " requested number of tasks per node differ from --ntasks-per-node.");
        }
    }

    /** For {@code --ntasks-per-gpu}. */
    private void fitTasksToEachGpu() {
        Integer each = asked.tasksPerGpu();
        if (each == null) {
            return;
        }
        if (hasGpus()) {
            giveEachGpu(each);
        } else if (asked.tasks() == null && asked.nodes() != null) {
            setTasks((long) asked.nodes().least() * each);
        } else if (asked.tasks() == null) {
            throw GpuOptions.disagreement("gres_job_state_validate: --ntasks-per-tres needs either a GRES GPU"
                    + " specification or a node/ntask specification");
        } else if (asked.tasks() % each != 0) {
            throw GpuOptions.disagreement(FAILED + ", -n/--ntasks has to be a multiple of --ntasks-per-gpu.");
        }
    }

    /** Too few tasks are made up, as in Slurm. Too many can only be met by more nodes. */
    private void giveEachGpu(int each) {
        long least = asked.gpusOn(asked.leastNodes()) * each;
        int given = requireNonNullElse(asked.tasks(), 0);
        if (given > least && (asked.gpusInAll() != null || given % ((long) asked.gpusOnEachNode() * each) != 0)) {
            throw GpuOptions.invalid(
                    "--ntasks-per-gpu=%d makes %d tasks of these GPUs, not %d".formatted(each, least, given));
        }
        if (given > 0 && given < least) {
            warnings.accept("--ntasks-per-gpu raises --ntasks from %d to %d".formatted(given, least));
        }
        setTasks(Math.max(given, least));
    }

    private void checkNeedOfGpus() {
        Memory memory = asked.memoryPerGpu();
        if (memory != null && memory.mebibytes() > 0 && !hasGpus() && asked.tasksPerGpu() == null) {
            throw GpuOptions.disagreement(
                    "Requested mem_per_tres=gres:gpu:" + memory.mebibytes() + " but did not request any GPU.");
        }
        if (asked.cpusPerGpu() != null && !hasGpus() && asked.tasksPerGpu() == null) {
            warnings.accept("--cpus-per-gpu has no effect, since the job asks for no GPU");
        }
    }

    private boolean hasGpus() {
        return asked.gpusOn(1) > 0;
    }

    private void setNodes(int least, int most) {
        asked = asked.withNodes(new Resources.NodeCount(least, Math.max(least, most)));
    }

    private void setTasks(long tasks) {
        if (tasks > Counts.LARGEST) {
            throw new Problem(
                    "these options come to " + tasks + " tasks; a job may have " + Counts.LARGEST + " at most");
        }
        asked = asked.withTasks((int) tasks);
    }
}
