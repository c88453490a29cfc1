package berth.embedded;

import static java.util.stream.Collectors.joining;

import berth.model.Job;
import berth.model.Program;
import berth.model.Request;
import berth.model.Share;
import berth.model.Site;
import berth.model.Step;
import berth.os.Frame;
import berth.slurm.FilePattern;
import berth.slurm.JobVariables;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writes down all that a shepherd needs to run a step, so that it has nothing to decide. */
final class LaunchSpecs {
    /** Marks a step's processes, and tells a relay among them which shepherd can start the service. */
    static final String SHEPHERD_VARIABLE = "BERTH_SHEPHERD";

    /** For processes left behind by a task that ended by itself. Short, because they keep the GPUs from the next job. */
    private static final Duration STRAGGLER_WAIT = Duration.ofSeconds(2);

    /** How long an srun has to come and claim its step. */
    private static final Duration ATTACH_WAIT = Duration.ofSeconds(30);

    private final Setting setting;
    private final Spool spool;
    private final boolean machineHasGpus;

    LaunchSpecs(Setting setting, Spool spool) {
        this.setting = setting;
        this.spool = spool;
        this.machineHasGpus = setting.machine().hasNvidiaDriver();
    }

    byte[] write(Job job, Step step, Program program) {
        StepId id = StepId.of(job, step);
        String script = program.script();
        var arguments = new ArrayList<>(program.arguments());
        if (script != null) {
            arguments.addFirst(spool.script(id));
        }
        return Frame.encode(List.of(
                Frame.of(
                        "launch",
                        Frame.VERSION,
                        spool.record(id),
                        setting.release().serviceStarter()),
                script == null ? Frame.of("script") : Frame.of("script", spool.script(id), script),
                Frame.ofAll("arguments", arguments),
                Frame.ofVariables(environment(job, step, program)),
                Frame.ofAll("limits", program.limits()),
                Frame.ofAll(
                        "cpus",
                        setting.site().simulated()
                                ? List.of()
                                : step.allocation().first().cpus()),
                Frame.of("process", program.folder(), program.umask(), JobVariables.TASK_PID),
                streams(job, step),
                waits(step),
                notices(job, step)));
    }

    private Map<String, String> environment(Job job, Step step, Program program) {
        var variables = new LinkedHashMap<>(program.environment());
        variables.putAll(JobVariables.of(job, step, setting.site().name(), program.umask()));
        variables.putIfAbsent("TMPDIR", "/tmp");
        variables.put("PWD", program.folder());
        variables.put("PATH", withCommandsFirst(program.searchPath()));
        variables.put("BERTH_ON", setting.target());
        variables.put("BERTH_SOCKET", setting.socket());
        variables.put(SHEPHERD_VARIABLE, spool.socket(StepId.of(job, step)));
        maskDevices(variables, step.allocation().first());
        return variables;
    }

    /** Only once, or the PATH of a job that resubmits itself would grow without end. */
    private String withCommandsFirst(List<String> path) {
        String commands = setting.release().commands().toString();
        return Stream.concat(Stream.of(commands), path.stream().filter(folder -> !folder.equals(commands)))
                .collect(joining(":"));
    }

    /** An unset mask shows every GPU, and an empty one none. A simulated GPU's index would name a real one. */
    private void maskDevices(Map<String, String> variables, Share share) {
        Site site = setting.site();
        variables.remove("CUDA_VISIBLE_DEVICES");
        if (site.hasDevices() || machineHasGpus) {
            variables.put(
                    "CUDA_VISIBLE_DEVICES",
                    site.simulated() && machineHasGpus ? "" : JobVariables.indices(share.devices()));
            variables.put("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
        }
    }

    private static Frame streams(Job job, Step step) {
        Request.Streams streams = job.request().streams();
        if (streams == null || step.number() != Step.BATCH) {
            return Frame.of("streams", "", "", "");
        }
        return Frame.ofAll(
                "streams",
                Stream.of(streams.input(), streams.output(), streams.error())
                        .map(pattern -> FilePattern.expand(pattern, job))
                        .toList());
    }

    private Frame waits(Step step) {
        return Frame.of(
                "waits",
                step.timeLimit().duration().map(Duration::toMillis).orElse(-1L),
                setting.site().killWait().toMillis(),
                STRAGGLER_WAIT.toMillis(),
                step.number() == Step.BATCH ? 0 : ATTACH_WAIT.toMillis());
    }

    private static Frame notices(Job job, Step step) {
        String subject = step.number() == Step.BATCH ? "JOB " + job.id() : "STEP " + job.id() + "." + step.label();
        String notice = "slurmstepd: error: *** " + subject + " ON "
                + step.allocation().first().node().replace("%", "%%") + " CANCELLED AT %Y-%m-%dT%H:%M:%S";
        return Frame.of("notices", notice + " ***\n", notice + " DUE TO TIME LIMIT ***\n");
    }
}
