package berth.dialect.launch;

import berth.dialect.Call;
import berth.model.Binding;
import berth.model.Constraint;
import berth.model.Gpus;
import berth.model.Job;
import berth.model.Node;
import berth.model.PathNames;
import berth.model.Problem;
import berth.model.Request;
import berth.model.Resources;
import berth.model.StepRequest;
import berth.model.StepRequest.Claim;
import berth.model.StepRequest.Dealing;
import berth.model.StepRequest.Order;
import berth.model.TimeLimit;
import berth.schedule.step.StepPlacer;
import berth.slurm.Constraints;
import berth.slurm.Distribution;
import berth.slurm.JobText;
import berth.slurm.option.Arguments;
import berth.slurm.option.BadOption;
import berth.slurm.option.GpuOptions;
import berth.slurm.option.Requests;
import berth.slurm.option.ResourceOptions;
import berth.slurm.option.StepOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Turns srun's options into what its step wants of a job. */
record StepRequests(Call call, Arguments options) {
    private static final List<String> GPU_OPTIONS =
            List.of("gres", "gpus", "gpus-per-node", "gpus-per-task", "tres-per-task");

    /** The programs that mpirun starts on each node. Only later Slurm releases have it say --external-launcher. */
    private static final Set<String> LAUNCHERS =
            Set.of("orted", "prted", "hydra_pmi_proxy", "hydra_bstrap_proxy", "pmi_proxy");

    /** For the job that this srun queues, whose nodes, memory and GPUs are all the step's. */
    StepRequest first(Request job) {
        Resources asked = job.resources();
        Resources own = Resources.UNSAID
                .with()
                .tasks(asked.tasks())
                .tasksPerNode(asked.tasksPerNode())
                .tasksPerGpu(asked.tasksPerGpu())
                .cpusPerTask(asked.cpusPerTask())
                .gpusPerTask(asked.gpusPerTask())
                .oneThreadPerCore(asked.oneThreadPerCore())
                .build();
        if (options.has("relative")) {
            throw BadOption.fatal("--relative option invalid for job allocation request");
        }
        StepRequest step = common(job.name(), own);
        return step.with()
                .claim(options.has("exact") ? Claim.EXACT : Claim.WHOLE)
                .required(
                        step.dealing().order() == Order.AS_REQUIRED ? requests().listedNodes() : List.of())
                .build();
    }

    StepRequest within(Job job) {
        String name = options.isWritten("job-name")
                ? options.value("job-name").orElseThrow()
                : PathNames.nameOf(options.operands().getFirst());
        if (options.has("interactive")) {
            return StepRequest.of(call.relay().key(), name).withClaim(Claim.SHELL);
        }
        Resources own = resources(job);
        // Slurm 22.05 forgets the job's --cpus-per-task here; later releases, and berth, use it where it fits.
        return call.caller()
                .variable("SLURM_CPUS_PER_TASK")
                .filter(count -> own.cpusPerTask() == null && count.matches("[1-9]\\d{0,5}"))
                .map(count -> within(job, name, own.withCpusPerTask(Integer.valueOf(count))))
                .filter(step -> StepPlacer.fitsAlone(call.engine().site(), step, job))
                .orElseGet(() -> within(job, name, own));
    }

    private StepRequest within(Job job, String name, Resources own) {
        boolean countsCores = own.oneThreadPerCore()
                || (job.demand().resources().oneThreadPerCore()
                        && ResourceOptions.threads(options) != Binding.Threads.SEPARATE);
        StepRequest step = common(name, own.withOneThreadPerCore(countsCores))
                .with()
                .required(requests().listedNodes())
                .excluded(excluded(job))
                .skippedNodes(StepOptions.number(options, "relative"))
                .timeLimit(Requests.timeLimit(options).orElse(TimeLimit.UNLIMITED))
                .overlaps(options.has("overlap"))
                .build();
        checkNodes(step, job);
        if (options.has("external-launcher")
                || LAUNCHERS.contains(PathNames.nameOf(options.operands().getFirst()))) {
            Resources daemons =
                    Resources.UNSAID.withNodes(own.nodes()).withTasks(options.isWritten("ntasks") ? own.tasks() : null);
            return step.with()
                    .claim(Claim.LAUNCHER)
                    .resources(daemons)
                    .overlaps(true)
                    .fillsCpus(false)
                    .build();
        }
        boolean exact = options.has("exact") || own.exclusive() || own.cpusPerTask() != null;
        return step.withClaim(exact && !options.has("whole") ? Claim.EXACT : Claim.WHOLE);
    }

    private StepRequest common(String name, Resources resources) {
        if (options.has("exclusive") && options.isWritten("overlap")) {
            throw new Problem("--exclusive and --overlap are mutually exclusive");
        }
        return StepRequest.of(call.relay().key(), name)
                .with()
                .resources(resources)
                .fillsCpus(options.has("cpus-per-task"))
                .dealing(options.value("distribution", Distribution::parse)
                        .map(StepRequests::dealing)
                        .orElse(Dealing.BLOCKS))
                .build();
    }

    private static Dealing dealing(Distribution distribution) {
        Order order = switch (distribution.order()) {
            case BLOCK -> Order.BLOCK;
            case CYCLIC, PLANE -> Order.CYCLIC;
            case ARBITRARY -> Order.AS_REQUIRED;
        };
        return new Dealing(order, distribution.planeSize(), distribution.pack(), distribution.cpus());
    }

    private Resources resources(Job job) {
        Arguments own = options.without(inheritedToIgnore(job).toArray(String[]::new));
        Resources asked = ResourceOptions.asGiven(own);
        if (GpuOptions.perNode(own)
                .or(() -> GpuOptions.inAll(own))
                .filter(gpus -> gpus.count() == 0)
                .isPresent()) {
            asked = asked.withGpusPerNode(new Gpus(0, null));
        }
        if (asked.tasksPerGpu() != null && asked.tasks() == null && asked.gpusOn(1) == 0) {
            asked = asked.withGpusInAll(new Gpus((int) job.demand().leastGpus(), null));
        }
        return agreed(asked.resolved(), job);
    }

    /** A job's variables repeat its whole request, which a step on fewer nodes could never be given. */
    private List<String> inheritedToIgnore(Job job) {
        var names = new ArrayList<>(ResourceOptions.MEMORY_OPTIONS);
        if (GPU_OPTIONS.stream().anyMatch(options::isWritten)) {
            names.addAll(GPU_OPTIONS);
            names.add("ntasks-per-gpu");
        }
        if (GpuOptions.inAll(options)
                .equals(Optional.ofNullable(job.request().resources().gpusInAll()))) {
            names.add("gpus");
        }
        if (options.isWritten("cpus-per-task")) {
            names.add("cpus-per-gpu");
        }
        if (options.isWritten("ntasks-per-gpu")) {
            names.addAll(List.of("ntasks", "ntasks-per-node"));
        }
        names.removeIf(options::isWritten);
        return names;
    }

    /** Where the counts of nodes and tasks disagree, the number of tasks wins. The words are Slurm's. */
    private Resources agreed(Resources asked, Job job) {
        Integer tasks = asked.tasks();
        if (tasks == null) {
            return asked;
        }
        int nodes = asked.nodes() == null
                ? Math.min(tasks, JobText.nodeCount(job))
                : asked.nodes().least();
        if (tasks < nodes) {
            call.say(
                    "Warning: can't run %d processes on %d nodes, setting nnodes to %d".formatted(tasks, nodes, tasks));
            return asked.withNodes(new Resources.NodeCount(tasks, tasks));
        }
        Integer perNode = asked.tasksPerNode();
        boolean isRange = asked.nodes() != null && asked.nodes().most() > nodes;
        if (perNode == null || tasks <= perNode || tasks / nodes == perNode || isRange) {
            return asked;
        }
        call.say(("Warning: can't honor --ntasks-per-node set to %d which doesn't match the requested tasks %d with the"
                        + " number of requested nodes %d. Ignoring --ntasks-per-node.")
                .formatted(perNode, tasks, nodes));
        return asked.withTasksPerNode(null);
    }

    private List<String> excluded(Job job) {
        Optional<Constraint> constraint = options.name("constraint", Constraints::parse);
        List<String> held = job.allocation().orElseThrow().nodes();
        Stream<String> unfit = constraint.stream()
                .flatMap(features -> call.engine().site().nodes().stream().filter(node -> !features.isMetBy(node)))
                .map(Node::name);
        return Stream.concat(requests().excludedNodes().stream(), unfit)
                .filter(held::contains)
                .distinct()
                .toList();
    }

    private static void checkNodes(StepRequest step, Job job) {
        int held = JobText.nodeCount(job);
        int wanted =
                step.resources().nodes() == null ? 1 : step.resources().nodes().least();
        if (wanted > held - step.excluded().size()) {
            throw new Problem("Only allocated %d nodes asked for %d"
                            .formatted(held - step.excluded().size(), wanted)
                    + (step.excluded().isEmpty() ? "" : "\nAre required nodes explicitly excluded?")
                    + "\nunless -N says otherwise, a step has as many nodes as its job");
        }
        if (step.skippedNodes() + wanted > held) {
            throw new Problem("--relative and --nodes option incompatible with count of allocated nodes (%d+%d>%d)"
                    .formatted(step.skippedNodes(), wanted, held));
        }
    }

    private Requests requests() {
        return new Requests(options, call.caller(), call.relay()::read, call::warn);
    }
}
