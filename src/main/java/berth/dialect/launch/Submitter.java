package berth.dialect.launch;

import berth.dialect.Call;
import berth.dialect.Refusals;
import berth.embedded.Intake;
import berth.engine.Receipt;
import berth.engine.Recipe;
import berth.engine.Submission;
import berth.model.Allocation;
import berth.model.Caller;
import berth.model.Forbidden;
import berth.model.Job;
import berth.model.Program;
import berth.model.Refusal;
import berth.model.Request;
import berth.schedule.Forecast;
import berth.slurm.Denial;
import berth.slurm.HostList;
import berth.slurm.Times;
import berth.slurm.option.Arguments;
import berth.slurm.option.JobOptions;
import berth.slurm.option.ResourceOptions;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What sbatch, srun and salloc do alike around a new job.
 *
 * @param failure the command's words before Slurm's reason, such as "Batch job submission failed"
 */
record Submitter(Call call, String failure) {
    /** Runs the command, and reports a {@link Denial} of its job as Slurm does. Returns the exit status. */
    int reportingDenials(Arguments commandLine, IntSupplier command) {
        try {
            return command.getAsInt();
        } catch (Denial denial) {
            return report(denial, commandLine.has("test-only"));
        }
    }

    /** Also prints what {@code --verbose} asks for, and the engine's notes. Throws a {@link Denial}. */
    Receipt submit(Request request, Program program, Arguments options) {
        return submit(request, program, null, options);
    }

    Receipt submit(Request request, Program program, @Nullable Recipe recipe, Arguments options) {
        begin(options);
        Caller caller = call.caller();
        String line = call.command() + " " + String.join(" ", caller.arguments());
        var submission = new Submission(
                call.relay().key(), caller.folder(), caller.session(), request.withCommandLine(line), program, recipe);
        Receipt receipt = inSlurmsWords(request, () -> call.engine().intake().submit(call.actor(), submission));
        call.report(receipt, options);
        return receipt;
    }

    /** For {@code --test-only}: says when and where the job would start. Returns the exit status. */
    int trial(Request request, Arguments options) {
        begin(options);
        call.relay().expectCostlyWork();
        Intake.Trial trial;
        try {
            trial = inSlurmsWords(request, () -> call.engine().intake().trial(call.actor(), request));
        } catch (Denial denial) {
            return report(denial, true);
        }
        if (!options.has("quiet")) {
            call.say(
                    trial.estimate()
                            .map(estimate -> forecast(trial.job(), estimate))
                            .orElseGet(
                                    () -> "Job " + trial.job().id()
                                            + " would be accepted, but has no estimated start: it waits for jobs with no time limit, for a node that is out of service, or behind a very long queue"));
            trial.notes().forEach(call::say);
        }
        return 0;
    }

    /** This site's name, if {@code --clusters} asks for it to be shown. */
    Optional<String> cluster(Arguments options) {
        return options.name("clusters").map(_ -> call.engine().site().name());
    }

    private void begin(Arguments options) {
        if (options.has("verbose")) {
            call.say(options.describe());
        }
        if (call.actor().rights() != null) {
            ResourceOptions.warningAmongOtherUsers(options).ifPresent(call::warn);
        }
        JobOptions.checkClusters(options, call.engine().site().name(), call::error);
    }

    private <T> T inSlurmsWords(Request request, Supplier<T> action) {
        try {
            return action.get();
        } catch (Forbidden forbidden) {
            throw new Denial("Invalid --nice value", forbidden.getMessage());
        } catch (Refusal refusal) {
            throw Refusals.inSlurmsWords(refusal, request, call.engine().site());
        }
    }

    private String forecast(Job job, Forecast.Estimate estimate) {
        Allocation allocation = estimate.allocation();
        return "Job %s to start at %s using %d processors on nodes %s in partition %s"
                .formatted(
                        job.id(),
                        Times.date(estimate.start(), call.caller().timeZone()),
                        allocation.cpuCount(),
                        HostList.fold(allocation.nodes()),
                        estimate.partition());
    }

    private int report(Denial denial, boolean trial) {
        if (!denial.preamble().isEmpty()) {
            call.error(denial.preamble());
        }
        if (trial) {
            call.relay().err("allocation failure: " + denial.reason() + "\n");
        } else {
            call.error(failure + ": " + denial.reason());
        }
        call.error(denial.explanation());
        return call.failureStatus("SLURM_EXIT_ERROR");
    }
}
