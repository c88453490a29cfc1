package berth.dialect.launch;

import berth.dialect.Call;
import berth.dialect.SlurmCommand;
import berth.dialect.StepNews;
import berth.embedded.Steps;
import berth.model.Caller;
import berth.model.Job;
import berth.model.JobId;
import berth.model.Outcome;
import berth.model.Problem;
import berth.model.Program;
import berth.model.Queueing;
import berth.model.Request;
import berth.slurm.Denial;
import berth.slurm.option.Arguments;
import berth.slurm.option.Export;
import berth.slurm.option.InheritedOptions;
import berth.slurm.option.OptionTable;
import berth.slurm.option.Requests;
import berth.slurm.option.StepOptions;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Holds a job for as long as a command runs: the user's own, here, or else a shell on the job's first node. */
public final class Salloc implements SlurmCommand {
    private static final String CANNOT_ALLOCATE = "Job submit/allocate failed";

    /** After a wait this long, the user has probably looked away. */
    private static final Duration WORTH_A_BELL = Duration.ofSeconds(10);

    @Override
    public String usage() {
        return "[OPTION...] [COMMAND [ARGUMENT...]]\nHolds a job while a command runs; with none, a shell on its first node.";
    }

    @Override
    public OptionTable options() {
        return StepOptions.SALLOC;
    }

    @Override
    public boolean runsAProgram() {
        return true;
    }

    @Override
    public int run(Call call, Arguments arguments) {
        Arguments options = arguments.over(options().parseVariables(call.caller()));
        var submitter = new Submitter(call, CANNOT_ALLOCATE);
        return submitter.reportingDenials(options, () -> {
            JobSession session = JobSession.resume(call)
                    .orElseGet(
                            () -> JobSession.begin(call, submit(call, options, submitter), JobSession.Stage.SUBMITTED));
            return session.releasingOnHangUp(() -> follow(call, options, session));
        });
    }

    private static JobId submit(Call call, Arguments options, Submitter submitter) {
        options.warnings().forEach(call::warn);
        Request request = new Requests(options, call.caller(), call.relay()::read, call::warn)
                .read(Request.Kind.SALLOC, options.has("no-shell") ? "no-shell" : "interactive");
        if (options.has("chdir")) {
            new Preflight(call.relay()).checkFolder(request.folder());
        }
        if (options.has("no-shell") && !options.operands().isEmpty()) {
            call.warn("the command is not run, because of --no-shell");
        }
        String command = options.operands().isEmpty() ? null : String.join(" ", options.operands());
        return submitter
                .submit(request.withCommand(command), program(call, options), options)
                .job();
    }

    /** The shell is started as centres have Slurm start it, by an srun that this job's PATH leads to. */
    private static Program program(Call call, Arguments options) {
        Caller caller = call.caller();
        List<String> shell = List.of(
                "srun",
                "--interactive",
                "--preserve-env",
                "--pty",
                caller.variable("SHELL").orElse("/bin/sh"));
        var environment = new LinkedHashMap<>(Export.environment(Optional.empty(), caller));
        environment.putAll(InheritedOptions.variables(options));
        return new Program(
                null,
                options.has("no-shell") ? List.of() : options.operands().isEmpty() ? shell : options.operands(),
                environment,
                caller.absolute(options.name("chdir").orElse(".")),
                caller.umask(),
                caller.limits());
    }

    private static int follow(Call call, Arguments options, JobSession session) {
        Consumer<String> say = options.has("quiet") ? _ -> {} : call::say;
        JobId id = session.job();
        Optional<Job> started = session.awaitStart(
                StepOptions.immediateWait(options),
                job -> say.accept((job.request().queueing().hold() == Queueing.Hold.NONE
                                ? ""
                                : "Job is in held state, pending scheduler release\n")
                        + "Pending job allocation " + id + "\njob " + id + " queued and waiting for resources"),
                "salloc: " + revoked(id) + "\nsalloc: Job aborted due to signal\n");
        if (started.isEmpty()) {
            call.error("Unable to allocate resources: "
                    + (session.hasWaited() ? "Connection timed out" : Denial.NODES_BUSY));
            say.accept(revoked(id));
            return JobSession.statusWhenBusy(call);
        }
        Job.Run run = started.get().run();
        if (run == null) {
            say.accept(revoked(id) + "\nJob has been cancelled");
            throw new Problem(CANNOT_ALLOCATE + ": " + Denial.JOB_OVER);
        }
        session.reach(JobSession.Stage.GRANTED, () -> {
            say.accept((session.hasWaited() ? "job " + id + " has been allocated resources\n" : "")
                    + "Granted job allocation " + id);
            ring(call, options, Duration.between(started.get().submitted(), run.started()));
        });
        return options.has("no-shell") ? 0 : hold(call, options, session, say);
    }

    private static int hold(Call call, Arguments options, JobSession session, Consumer<String> say) {
        Job job = session.awaitStep();
        Steps steps = call.engine().steps();
        Program given = program(call, options);
        var program = new Program(
                null,
                given.arguments(),
                steps.environmentIn(job, given),
                given.folder(),
                given.umask(),
                given.limits());
        Optional<StepNews.Exit> exit = call.relay()
                .hold(steps.socketOf(job, job.steps().getFirst()), program, StepOptions.killSignal(options), news -> {
                    boolean timedOut = news instanceof StepNews.Standing it
                            && it.occasion() == StepNews.Standing.Occasion.TIMED_OUT;
                    say.accept(
                            timedOut
                                    ? "Job " + job.id()
                                            + " has exceeded its time limit and its allocation has been revoked."
                                    : revoked(job.id()));
                });
        Optional<Outcome> outcome = session.awaitOutcome();
        outcome.filter(end -> end.cause() == Outcome.Cause.NOT_LAUNCHED)
                .map(Outcome::failure)
                .ifPresent(call::error);
        boolean released =
                outcome.filter(end -> end.cause() == Outcome.Cause.EXITED).isPresent();
        if (released) {
            say.accept("Relinquishing job allocation " + job.id());
        } else if (exit.isEmpty()) {
            say.accept(revoked(job.id()));
        }
        return exit.filter(it -> released || it.signal() == 0)
                .map(StepNews.Exit::shellStatus)
                .orElse(1);
    }

    private static void ring(Call call, Arguments options, Duration wait) {
        boolean wanted = options.lastOf("bell", "no-bell").map("bell"::equals).orElse(wait.compareTo(WORTH_A_BELL) > 0);
        if (wanted && call.caller().terminals().error()) {
            call.relay().err("\u0007");
        }
    }

    private static String revoked(JobId job) {
        return "Job allocation " + job + " has been revoked.";
    }
}
