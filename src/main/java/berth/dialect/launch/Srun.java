package berth.dialect.launch;

import berth.dialect.Call;
import berth.dialect.SlurmCommand;
import berth.model.Job;
import berth.model.JobId;
import berth.model.Problem;
import berth.model.Step;
import berth.model.Text;
import berth.os.Libc;
import berth.slurm.Denial;
import berth.slurm.option.Arguments;
import berth.slurm.option.BadOption;
import berth.slurm.option.OptionTable;
import berth.slurm.option.StepOptions;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Runs tasks: as a step of the job that it is called in, or else as a job of its own. */
public final class Srun implements SlurmCommand {
    private static final String CANNOT_ALLOCATE = "Unable to allocate resources";

    @Override
    public String usage() {
        return "[OPTION...] COMMAND [ARGUMENT...]\nRuns tasks, in this job or else in a new one, and waits for them.";
    }

    @Override
    public OptionTable options() {
        return StepOptions.SRUN;
    }

    @Override
    public boolean runsAProgram() {
        return true;
    }

    @Override
    public int run(Call call, Arguments arguments) {
        Arguments options =
                StepBindings.withVerboseGathered(arguments.over(options().parseVariables(call.caller())));
        Optional<JobSession> resumed = JobSession.resume(call);
        if (resumed.isPresent()) {
            return follow(call, options, resumed.get());
        }
        if (new MpiOption(options).asksForList()) {
            call.relay().out(MpiOption.LIST);
            return 0;
        }
        if (options.operands().isEmpty()) {
            throw BadOption.fatal("No command given to execute.");
        }
        options.warnings().forEach(call::warn);
        checkTerminal(call, options);
        Optional<JobId> within = options.name("jobid")
                .map(id -> JobId.parse(id)
                        .orElseThrow(() -> new Problem(
                                Text.printable(id) + " is not a job's id; correct --jobid, or unset SLURM_JOB_ID")));
        return within.isPresent() ? runWithin(call, options, within.get()) : runAlone(call, options);
    }

    private static void checkTerminal(Call call, Arguments options) {
        if (options.has("pty") && !call.caller().terminals().input()) {
            call.error(
                    "ioctl(TIOCGWINSZ): Inappropriate ioctl for device\nNot using a pseudo-terminal, disregarding --pty option");
        } else if (options.has("pty")) {
            Stream.of("input", "output", "error", "label")
                    .filter(options::isWritten)
                    .forEach(name -> call.warn("--" + name + " has no effect beside --pty"));
        }
    }

    private static int runWithin(Call call, Arguments options, JobId job) {
        try {
            return new StepStarter(call, options).startIn(job)
                    ? follow(call, options, JobSession.begin(call, job, JobSession.Stage.GRANTED))
                    : JobSession.statusWhenBusy(call);
        } catch (StepStarter.NoSuchJob gone) {
            call.say("error: " + gone.getMessage());
            return 1;
        }
    }

    private static int runAlone(Call call, Arguments options) {
        var submitter = new Submitter(call, CANNOT_ALLOCATE);
        var starter = new StepStarter(call, options);
        return submitter.reportingDenials(
                options,
                () -> options.has("test-only")
                        ? submitter.trial(starter.newJob(), options)
                        : follow(
                                call,
                                options,
                                JobSession.begin(call, starter.submit(submitter), JobSession.Stage.SUBMITTED)));
    }

    private static int follow(Call call, Arguments options, JobSession session) {
        Consumer<String> say = options.has("quiet") ? _ -> {} : call::say;
        JobId id = session.job();
        return session.releasingOnHangUp(() -> {
            Optional<Job> started = session.awaitStart(
                    StepOptions.immediateWait(options),
                    _ -> say.accept("job " + id + " queued and waiting for resources"),
                    "srun: Job allocation " + id + " has been revoked\nsrun: Force Terminated JobId=" + id + "\n");
            if (started.isEmpty()) {
                call.error(CANNOT_ALLOCATE + ": " + Denial.NODES_BUSY);
                return JobSession.statusWhenBusy(call);
            }
            if (session.hasWaited() && started.get().run() != null) {
                session.reach(
                        JobSession.Stage.GRANTED, () -> say.accept("job " + id + " has been allocated resources"));
            }
            Job job = session.awaitStep();
            return session.stepIn(job)
                    .flatMap(step -> attach(call, options, session, job, step))
                    .orElseGet(() -> {
                        call.say("Job has been cancelled");
                        call.error(CANNOT_ALLOCATE + ": " + Denial.JOB_OVER);
                        return 1;
                    });
        });
    }

    private static Optional<Integer> attach(Call call, Arguments options, JobSession session, Job job, Step step) {
        try {
            session.reach(JobSession.Stage.ATTACHED, () -> new BindingReport(call, options).give(job, step));
        } catch (Problem unbindable) {
            call.engine().steps().cancel(call.actor(), job.id(), step.number(), Libc.SIGTERM);
            session.awaitOutcome();
            throw unbindable;
        }
        var report = new StepReport(call, options, job, step);
        call.relay().attach(new StepStreams(call, options, job, step).attachment(), report);
        return session.awaitOutcome().map(report::conclude);
    }
}
