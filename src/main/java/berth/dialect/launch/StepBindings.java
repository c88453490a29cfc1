package berth.dialect.launch;

import static java.util.Objects.requireNonNullElse;

import berth.dialect.Call;
import berth.model.Binding;
import berth.model.Resources;
import berth.model.StepRequest;
import berth.model.StepRequest.Claim;
import berth.slurm.binding.CpuBinding;
import berth.slurm.binding.MemoryBinding;
import berth.slurm.option.Arguments;
import berth.slurm.option.InheritedOptions;
import berth.slurm.option.ResourceOptions;
import berth.slurm.option.StepOptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns srun's options into how its tasks are bound. */
record StepBindings(Call call, Arguments options) {
    private static final String VERBOSE = "verbose,";

    /** berth also takes "verbose," before a distribution or a hint. What they did shows in the report of the CPUs. */
    static Arguments withVerboseGathered(Arguments options) {
        List<String> names = Stream.of("distribution", "hint")
                .filter(name -> options.value(name).orElse("").startsWith(VERBOSE))
                .toList();
        if (names.isEmpty()) {
            return options;
        }
        List<String> words = Stream.concat(
                        names.stream()
                                .map(name -> "--" + name + "="
                                        + options.value(name).orElseThrow().substring(VERBOSE.length())),
                        Stream.of("--cpu-bind="
                                + options.name("cpu-bind").map(VERBOSE::concat).orElse("verbose")))
                .toList();
        return StepOptions.SRUN
                .parse(words)
                .over(options.without(names.toArray(String[]::new)))
                .withOperands(options.operands());
    }

    /** Null for a launcher's daemon or a shell, whose children are to have all that it has. */
    @Nullable
    Binding read(StepRequest step) {
        if (step.claim() == Claim.LAUNCHER || step.claim() == Claim.SHELL) {
            return null;
        }
        String cpus = options.value("cpu-bind").orElse("");
        String memory = options.value("mem-bind").orElse("");
        CpuBinding cpuBinding = CpuBinding.parse(cpus);
        MemoryBinding memoryBinding = MemoryBinding.parse(memory);
        warnIfOnlyPlanned("cpu-bind", "cores are", cpuBinding.binds() && !cpuBinding.verbose());
        warnIfOnlyPlanned("mem-bind", "memory is", memoryBinding.binds() && !memoryBinding.verbose());

        if (memoryBinding.sorts()) {
            call.warn("--mem-bind=sort has no effect: berth does not sort free pages");
        }

        Resources asked = step.resources();
        Binding.Threads threads = ResourceOptions.threads(options);
        return new Binding(
                gpuRule(asked).orElse("none"),
                cpus,
                memory,
                options.has("whole") && !cpuBinding.binds() ? 0 : requireNonNullElse(asked.cpusPerTask(), 0),
                threads == Binding.Threads.UNSAID && asked.oneThreadPerCore() ? Binding.Threads.TOGETHER : threads,
                step.dealing().cpus());
    }

    /** Those that repeat the options to the tasks. */
    Map<String, String> variables(Resources asked) {
        var variables = new LinkedHashMap<String, String>();
        options.value("cpu-bind", CpuBinding::parse).ifPresent(binding -> variables.putAll(binding.variables()));
        options.value("mem-bind", MemoryBinding::parse).ifPresent(binding -> variables.putAll(binding.variables()));
        gpuRule(asked.withGpusPerTask(null)).ifPresent(rule -> variables.put("SLURMD_TRES_BIND", "gpu:" + rule));
        if (ResourceOptions.threads(options).countsCores()) {
            variables.put("SLURM_THREADS_PER_CORE", "1");
        }
        return variables;
    }

    private Optional<String> gpuRule(Resources asked) {
        return InheritedOptions.gpuBinding(options)
                .or(() -> Optional.ofNullable(asked.tasksPerGpu()).map(tasks -> "single:" + tasks))
                .or(() -> Optional.ofNullable(asked.gpusPerTask()).map(gpus -> "per_task:" + gpus.count()));
    }

    /** A verbose rule's own lines say so. */
    private void warnIfOnlyPlanned(String option, String things, boolean bindsQuietly) {
        if (bindsQuietly && call.engine().site().simulated() && !options.fromVariable(option)) {
            call.warn(
                    "--%s is only planned here: simulated %s never bound; put \"verbose,\" before its value to see the plan"
                            .formatted(option, things));
        }
    }
}
