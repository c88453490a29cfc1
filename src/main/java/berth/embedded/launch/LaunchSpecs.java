package berth.embedded.launch;

import berth.confine.Enclosure;
import berth.embedded.Setting;
import berth.model.Job;
import berth.model.JobState;
import berth.model.Launch;
import berth.model.Node;
import berth.model.Program;
import berth.model.Request;
import berth.model.Step;
import berth.modules.ShellHooks;
import berth.modules.SiteEnvironment;
import berth.os.Frame;
import berth.slurm.FilePattern;
import berth.slurm.JobVariables;
import berth.slurm.binding.NodeBinding;
import berth.slurm.binding.TaskBinding;
import berth.slurm.binding.VerboseLines;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes down all that a shepherd needs to run a step, so that it has nothing to decide. */
final class LaunchSpecs {
    /** For processes left behind by a task that ended by itself. Short, because they keep the GPUs from the next job. */
    static final Duration STRAGGLER_WAIT = Duration.ofSeconds(2);

    /** How long an srun or salloc has to come and claim its step. */
    private static final Duration ATTACH_WAIT = Duration.ofSeconds(30);

    private final Setting setting;
    private final Spool spool;
    private final Environments environments;
    private final NodeNames names;

    LaunchSpecs(Setting setting, Spool spool, Environments environments, NodeNames names) {
        this.setting = setting;
        this.spool = spool;
        this.environments = environments;
        this.names = names;
    }

    byte[] write(Job job, Step step, Program submitted, Enclosure enclosure) {
        // scontrol may have changed the job's folder since.
        Program program = step.key().equals(job.origin().key())
                ? submitted.in(job.request().folder())
                : submitted;
        StepId id = StepId.of(job, step);
        String script = program.script();
        List<Step.Task> tasks = step.tasks();
        Collection<List<Step.Task>> byNode = tasks.stream()
                .collect(Collectors.groupingBy(Step.Task::node, TreeMap::new, Collectors.toList()))
                .values();
        NodeNames.Means means = tasks.isEmpty() ? NodeNames.Means.NONE : names.means();
        var world = new MpiWorld(job, step, program);
        var frames = new ArrayList<>(List.of(
                Frame.of(
                        "launch",
                        Frame.VERSION,
                        spool.record(id),
                        setting.release().serviceStarter(),
                        byNode.size(),
                        tasks.size(),
                        new Remnants(spool, id).mark()),
                script == null ? Frame.of("script") : Frame.of("script", spool.script(id), script)));
        frames.addAll(Owners.frames(setting, spool.socket(id), job.origin().user(), program.rights()));
        frames.addAll(List.of(
                Frame.ofVariables(environments.ofStep(job, step, program, means, spool.socket(id))),
                Frame.ofAll("limits", program.limits()),
                Frame.of("process", program.folder(), program.umask(), JobVariables.TASK_PID, means.hostsFile()),
                streams(job, step),
                endings(step, program),
                Frame.of(
                        "notices",
                        Endings.notice(job, step, JobState.CANCELLED),
                        Endings.notice(job, step, JobState.TIMEOUT)),
                world.frame(),
                Endings.clock(job, step).frame()));
        frames.addAll(cgroups(job, step, enclosure));
        Launch launch = program.launchOrPlain();
        VerboseLines verbose = launch.binding() == null
                ? null
                : new VerboseLines(launch.binding(), setting.site().simulated());
        List<Node> nodes = step.allocation().nodesIn(setting.site());
        var bindings = new ArrayList<NodeBinding>();
        boolean hasModules = new SiteEnvironment(setting.site()).hasModules();
        for (List<Step.Task> neighbours : byNode) {
            Node node = nodes.get(neighbours.getFirst().node());
            bindings.add(
                    NodeBinding.of(launch.binding(), node, neighbours.getFirst().share()));
            frames.add(Frame.of("node", node.name()));
            frames.add(Frame.ofVariables(environments.ofNode(node, neighbours, bindings.getLast(), program)));
        }
        for (Step.Task task : tasks) {
            Node node = nodes.get(task.node());
            TaskBinding bound = bindings.get(task.node()).tasks().get(task.local());
            frames.add(Frame.of("task", task.node(), flag(launch.terminal() && task.number() == 0)));
            frames.add(Frame.ofAll("arguments", world.starting(arguments(id, program, task, hasModules), setting)));
            frames.add(Frame.ofVariables(environments.ofTask(job, step, program, node, task, bound, enclosure)));
            frames.addAll(binding(bound));
            frames.add(Frame.ofAll("report", verbose == null ? List.of() : verbose.of(task, node, bound)));
        }
        return Frame.encode(frames);
    }

    private static List<Frame> cgroups(Job job, Step step, Enclosure enclosure) {
        return List.of(
                Frame.ofAll(
                        "cgroups",
                        Stream.concat(
                                        Stream.of(enclosure.folder(), enclosure.forkLimit()),
                                        enclosure.entrances().stream())
                                .toList()),
                Endings.memoryKills(job, step, enclosure.memoryEvents()),
                Endings.refusedForks(job, step, enclosure.forkEvents()));
    }

    /** Simulated cores and memory are planned, and never bound. */
    private List<Frame> binding(TaskBinding bound) {
        boolean real = !setting.site().simulated();
        TaskBinding.Domains memory = real ? bound.memory() : TaskBinding.Domains.ANY;
        return List.of(
                Frame.ofAll("cpus", real ? bound.cpus() : List.of()),
                Frame.ofAll(
                        "memory",
                        Stream.concat(Stream.of(flag(memory.strict()), flag(memory.asked())), memory.ids().stream())
                                .toList()));
    }

    private List<String> arguments(StepId id, Program program, Step.Task task, boolean hasModules) {
        List<List<String>> commands = program.launchOrPlain().commands();
        String script = program.script();
        List<String> first = script != null
                ? List.of(spool.script(id))
                : commands.isEmpty() ? List.of() : commands.get(task.number());
        List<String> words =
                Stream.concat(first.stream(), program.arguments().stream()).toList();
        return hasModules ? ShellHooks.starting(words, script) : words;
    }

    private static Frame streams(Job job, Step step) {
        Request.Streams streams = job.request().streams();
        if (streams == null || step.number() != Step.BATCH) {
            return Frame.of("streams", "", "", "", 0);
        }
        return Frame.of(
                "streams",
                FilePattern.expand(streams.input(), job),
                FilePattern.expand(streams.output(), job),
                FilePattern.expand(streams.error(), job),
                flag(streams.append()));
    }

    private Frame endings(Step step, Program program) {
        Launch launch = program.launchOrPlain();
        boolean hasNoRelay = step.number() == Step.BATCH
                || (step.number() == Step.HOLDER && program.arguments().isEmpty());
        return Frame.of(
                "endings",
                setting.site().killWait().toMillis(),
                STRAGGLER_WAIT.toMillis(),
                hasNoRelay ? 0 : ATTACH_WAIT.toMillis(),
                Duration.ofSeconds(launch.firstExitSeconds()).toMillis(),
                flag(launch.endsOnBadExit()),
                flag(launch.endsOnFirstInterrupt()));
    }

    private static int flag(boolean set) {
        return set ? 1 : 0;
    }
}
