package berth.dialect.launch;

import berth.dialect.Call;
import berth.model.Caller;
import berth.model.Job;
import berth.model.Launch;
import berth.model.Problem;
import berth.model.Program;
import berth.model.Resources;
import berth.model.StepRequest;
import berth.model.StepRequest.Claim;
import berth.model.Text;
import berth.slurm.Distribution;
import berth.slurm.JobText;
import berth.slurm.JobVariables;
import berth.slurm.MultiProgram;
import berth.slurm.option.Arguments;
import berth.slurm.option.Export;
import berth.slurm.option.InheritedOptions;
import berth.slurm.option.Propagation;
import berth.slurm.option.StepOptions;
import berth.slurm.option.UserFiles;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Turns srun's options into what its tasks run, and with which variables. */
record StepPrograms(Call call, Arguments options) {
    /** The file of {@code --multi-prog}. */
    Optional<MultiProgram> several() {
        if (!options.has("multi-prog")) {
            return Optional.empty();
        }
        String name = options.operands().getFirst();
        UserFiles files = call.relay()::read;
        try {
            return Optional.of(new MultiProgram(name, files.text(call.caller().absolute(name))));
        } catch (IOException failure) {
            throw new Problem(
                    "Unable to open configuration file " + Text.printable(name) + "\n" + failure.getMessage());
        }
    }

    /** {@code job} is null for the one that this srun queues. */
    Program read(StepRequest step, @Nullable Job job, List<List<String>> commands) {
        Caller caller = call.caller();
        String folder = folder();
        if (options.has("chdir")) {
            new Preflight(call.relay()).checkFolder(folder);
        }

        var environment = new LinkedHashMap<String, String>();
        if (job != null
                && caller.variable("SLURM_JOB_ID").equals(Optional.of(job.id().toString()))) {
            environment.putAll(caller.environment());
            environment.keySet().removeIf(name -> !JobVariables.isOwnedByAJob(name));
        }
        environment.putAll(Export.environment(options.value("export"), caller));
        addVariables(environment, step, job);
        List<String> arguments =
                options.operands().stream().skip(commands.isEmpty() ? 0 : 1).toList();
        return new Program(null, arguments, environment, folder, caller.umask(), Propagation.limits(options, caller))
                .launchedBy(launch(step, commands));
    }

    String folder() {
        return call.caller().absolute(options.name("chdir").orElse("."));
    }

    boolean hasTerminal() {
        return options.has("pty") && call.caller().terminals().input();
    }

    private Launch launch(StepRequest step, List<List<String>> commands) {
        return new Launch(
                commands,
                new StepBindings(call, options).read(step),
                hasTerminal(),
                StepOptions.endsOnBadExit(options),
                StepOptions.number(options, "wait"),
                options.has("quit-on-interrupt") || options.has("disable-status"),
                options.has("preserve-env"),
                new MpiOption(options).pmi(step));
    }

    private void addVariables(Map<String, String> variables, StepRequest step, @Nullable Job job) {
        Resources asked = step.resources();
        BiConsumer<String, Optional<?>> set =
                (name, value) -> value.ifPresent(text -> variables.put(name, text.toString()));
        if (options.isWritten("job-name")) {
            variables.remove("SLURM_JOB_NAME");
        }
        variables.putIfAbsent("SLURM_JOB_NAME", step.name());
        if (step.claim() == Claim.SHELL) {

            return;
        }
        variables.putAll(new StepBindings(call, options).variables(asked));
        set.accept("SLURM_CPUS_PER_TASK", options.value("cpus-per-task"));
        set.accept("SLURM_NTASKS_PER_NODE", Optional.ofNullable(asked.tasksPerNode()));
        set.accept("SLURM_NTASKS_PER_TRES", Optional.ofNullable(asked.tasksPerGpu()));
        set.accept("SLURM_LABELIO", options.value("label").map(_ -> 1));
        set.accept("SLURM_DISTRIBUTION", distribution(asked, job));
        set.accept(
                "SLURM_DIST_PLANESIZE",
                Optional.ofNullable(InheritedOptions.variables(options).get("SLURM_DIST_PLANESIZE")));
    }

    /** Slurm names its own choice, except for a new job that did not count its tasks by node. */
    private Optional<String> distribution(Resources asked, @Nullable Job job) {
        Optional<String> given =
                options.value("distribution", Distribution::parse).map(Distribution::text);
        if (given.isPresent() || (job == null && asked.tasksPerNode() == null)) {
            return given;
        }
        int nodes = asked.nodes() != null ? asked.nodes().least() : job == null ? 1 : JobText.nodeCount(job);
        return Optional.of(asked.tasksPerNode() == null && asked.tasksOn(nodes) <= nodes ? "cyclic" : "block");
    }
}
