package berth.dialect;

import static java.util.Objects.requireNonNull;

import berth.engine.Progress;
import berth.engine.Receipt;
import berth.engine.Submission;
import berth.model.Caller;
import berth.model.Control;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Memory;
import berth.model.Outcome;
import berth.model.PathNames;
import berth.model.Problem;
import berth.model.Program;
import berth.model.Refusal;
import berth.model.Request;
import berth.model.Resources;
import berth.model.Step;
import berth.model.StepRequest;
import berth.model.Text;
import berth.model.TimeLimit;
import berth.os.Libc;
import berth.slurm.Arguments;
import berth.slurm.Export;
import berth.slurm.JobOptions;
import berth.slurm.JobText;
import berth.slurm.OptionTable;
import berth.slurm.ResourceOptions;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;

/** Runs one task: as a step of the job that it is called in, or else as a job of its own. */
final class Srun implements SlurmCommand {
    /** Options that describe a job, and so mean nothing for a step. */
    private static final List<String> JOB_OPTIONS = List.of("partition", "comment");

    /** Also the checkpoint, as "JOB.STEP". */
    private record Started(JobId job, int step) {}

    @Override
    public String usage() {
        return "[OPTION...] COMMAND [ARGUMENT...]\nRuns one task, in this job or else in a new one, and waits for it.";
    }

    @Override
    public OptionTable options() {
        return JobOptions.SRUN;
    }

    @Override
    public boolean runsAProgram() {
        return true;
    }

    @Override
    public int run(Call call, Arguments arguments) {
        if (arguments.operands().isEmpty()) {
            call.say("fatal: No command given to execute.");
            return 1;
        }
        Optional<JobId> within = call.caller()
                .variable("SLURM_JOB_ID")
                .map(id -> JobId.parse(id).orElseThrow(() -> new Problem("SLURM_JOB_ID is not a job's id; unset it")));
        Started started = call.relay().checkpoint().map(Srun::resume).orElseGet(() -> {
            arguments.warnings().forEach(call::warn);
            return within.map(job -> startStep(call, arguments, job)).orElseGet(() -> submit(call, arguments));
        });
        call.relay().checkpoint(started.job + "." + started.step, "");
        try {
            return see(call, started, arguments.has("quiet"));
        } catch (UncheckedIOException hungUp) {
            if (within.isEmpty()
                    && !hasEnded(call.engine().progress(started.job, null).join(), started)) {
                call.engine().control(List.of(JobRef.of(started.job)), new Control.Cancel());
            }
            throw hungUp;
        }
    }

    private static Started resume(String checkpoint) {
        List<String> parts = Text.split(checkpoint, '.');
        return new Started(JobId.parse(parts.getFirst()).orElseThrow(), Integer.parseInt(parts.getLast()));
    }

    private static Started submit(Call call, Arguments arguments) {
        Resources asked = ResourceOptions.read(arguments, call::warn);
        requireOneTask(asked.tasksOn(asked.leastNodes()));
        Program program = program(call, arguments);
        String command = arguments.operands().getFirst();
        Request request = JobOptions.request(
                arguments,
                PathNames.nameOf(command),
                asked.with().nodes(null).tasks(1).tasksPerNode(null).build(),
                program.folder(),
                command,
                null);
        Caller caller = call.caller();
        try {
            Receipt receipt = call.engine()
                    .submit(new Submission(call.relay().key(), caller.folder(), caller.session(), request, program));
            call.report(receipt, arguments);
            return new Started(receipt.job(), 0);
        } catch (Refusal refusal) {
            throw Refusals.refused(refusal, request, "Unable to allocate resources");
        }
    }

    private static Started startStep(Call call, Arguments arguments, JobId id) {
        JOB_OPTIONS.stream()
                .filter(arguments::has)
                .forEach(name -> call.warn("--" + name + " has no effect inside a job"));
        Progress progress = call.relay().await(call.engine().progress(id, null));
        StepRequest wanted = stepRequest(call, arguments, progress.job());
        Program program = program(call, arguments);
        for (boolean told = arguments.has("quiet"); ; told = true) {
            Optional<Integer> step = call.engine().steps().start(id, wanted, program);
            if (step.isPresent()) {
                return new Started(id, step.get());
            }
            if (!told) {
                call.say("Job " + id + " step creation temporarily disabled, retrying (Requested nodes are busy)");
            }
            progress = call.relay().await(call.engine().progress(id, progress));
        }
    }

    private static StepRequest stepRequest(Call call, Arguments arguments, Job job) {
        Resources asked = ResourceOptions.read(arguments, call::warn);
        Resources jobs = job.demand().resources();
        int nodes = asked.nodes() != null ? asked.nodes().least() : JobText.nodeCount(job);
        boolean saysHowMany = asked.tasks() != null || asked.tasksPerNode() != null;
        requireOneTask(saysHowMany ? asked.tasksOn(nodes) : jobs.tasksOn(nodes));
        // Slurm 22.05 forgets the job's --cpus-per-task here; later releases, and berth, do not.
        Integer cpus = asked.cpusPerTask() != null ? asked.cpusPerTask() : jobs.cpusPerTask();
        if (cpus == null && arguments.has("exact")) {
            cpus = 1;
        }
        Memory memory = asked.memoryPerCpu() == null
                ? asked.memoryPerNode()
                : asked.memoryPerCpu().times(cpus == null ? 1 : cpus);
        return new StepRequest(
                call.relay().key(),
                arguments
                        .value("job-name")
                        .orElse(PathNames.nameOf(arguments.operands().getFirst())),
                cpus,
                Memory.NONE.equals(memory) ? null : memory,
                ResourceOptions.gpusOfStep(arguments).orElse(null),
                arguments.has("overlap"),
                JobOptions.timeLimit(arguments).orElse(TimeLimit.UNLIMITED));
    }

    private static void requireOneTask(long tasks) {
        if (tasks > 1) {
            throw new Problem(
                    "this version of berth starts one task with each srun, not " + tasks + "; use --ntasks=1");
        }
    }

    private static Program program(Call call, Arguments arguments) {
        Caller caller = call.caller();
        String folder = caller.absolute(arguments.value("chdir").orElse("."));
        if (arguments.has("chdir")) {
            new Preflight(call.relay()).checkFolder(folder);
        }
        Optional<String> export = arguments.value("export").or(() -> caller.variable("SLURM_EXPORT_ENV"));
        return new Program(
                null,
                arguments.operands(),
                Export.environment(export, caller),
                folder,
                caller.umask(),
                caller.limits());
    }

    /** Attaches to the step once it is ready, and reports its end. */
    private static int see(Call call, Started started, boolean quiet) {
        Progress progress = call.relay().await(call.engine().progress(started.job, null));
        if (progress.job().state() == JobState.PENDING && !quiet) {
            call.say("job " + started.job + " queued and waiting for resources");
            progress = call.follow(started.job, next -> next.job().state() != JobState.PENDING);
            if (progress.job().run() != null) {
                call.say("job " + started.job + " has been allocated resources");
            }
        }
        progress =
                call.follow(started.job, next -> next.readySteps().contains(started.step) || hasEnded(next, started));
        if (!hasEnded(progress, started)) {
            Job job = progress.job();
            call.relay()
                    .attach(call.engine()
                            .steps()
                            .socketOf(job, job.step(started.step).orElseThrow()));
            progress = call.follow(started.job, next -> hasEnded(next, started));
        }
        return progress.job().step(started.step).map(step -> report(call, step)).orElseGet(() -> {
            call.say("Job has been cancelled");
            call.error("Unable to allocate resources: Job/step already completing or completed");
            return 1;
        });
    }

    private static boolean hasEnded(Progress progress, Started started) {
        return progress.job()
                .step(started.step)
                .map(step -> !step.running())
                .orElse(progress.job().state().isFinal());
    }

    private static int report(Call call, Step step) {
        Outcome outcome = requireNonNull(step.outcome());
        String task = step.allocation().first().node() + ": task 0: ";
        if (outcome.signal() != 0) {
            call.error(task + Libc.signalName(outcome.signal()));
        } else if (outcome.exitCode() != 0) {
            call.error(task + "Exited with exit code " + outcome.exitCode());
        } else if (outcome.failure() != null) {
            call.error(task + Text.printable(outcome.failure()));
        }
        return outcome.shellStatus();
    }
}
