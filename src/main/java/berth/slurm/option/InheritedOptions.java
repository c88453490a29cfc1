package berth.slurm.option;

import berth.slurm.Counts;
import berth.slurm.Distribution;
import berth.slurm.binding.MemoryBinding;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The options that sbatch and salloc pass to the job as variables, most of them for srun to read. */
public final class InheritedOptions {
    private InheritedOptions() {}

    public static Map<String, String> variables(Arguments options) {
        var variables = new LinkedHashMap<String, String>();
        BiConsumer<String, Optional<?>> set =
                (name, value) -> value.ifPresent(text -> variables.put("SLURM_" + name, text.toString()));
        Optional<Distribution> distribution = options.value("distribution", Distribution::parse);
        set.accept("DISTRIBUTION", distribution.map(Distribution::text));
        set.accept(
                "DIST_PLANESIZE",
                distribution
                        .filter(each -> each.order() == Distribution.Order.PLANE)
                        .map(Distribution::planeSize));
        set.accept("GPU_BIND", gpuBinding(options));
        Optional<Map<String, String>> memory =
                options.value("mem-bind", MemoryBinding::parse).map(MemoryBinding::variables);
        Stream.of("MEM_BIND", "MEM_BIND_VERBOSE")
                .forEach(name -> set.accept(name, memory.map(all -> all.get("SLURM_" + name))));
        set.accept("HINT", CpuShape.hint(options));
        set.accept("THREADS_PER_CORE", Optional.ofNullable(CpuShape.of(options).threads()));
        set.accept("NTASKS_PER_CORE", Optional.ofNullable(Counts.of(options, "ntasks-per-core")));
        set.accept("NTASKS_PER_SOCKET", Optional.ofNullable(Counts.of(options, "ntasks-per-socket")));
        set.accept("OVERCOMMIT", options.value("overcommit").map(_ -> 1));
        set.accept("OPEN_MODE", Requests.appends(options).map(appends -> appends ? "a" : "t"));
        set.accept("JOB_DEPENDENCY", options.name("dependency"));
        return variables;
    }

    /** From {@code --gpu-bind} or {@code --tres-bind}, in the form of the first. */
    public static Optional<String> gpuBinding(Arguments options) {
        return options.lastOf("gpu-bind", "tres-bind")
                .flatMap(name ->
                        options.value(name, name.equals("gpu-bind") ? text -> text : InheritedOptions::asGpuBinding));
    }

    static String asGpuBinding(String tresBinding) {
        if (!tresBinding.matches("(?s)(gres[/:])?gpu:.*")) {
            throw BadOption.invalid("--tres-bind", "only GPUs can be bound, as in gres/gpu:per_task:1");
        }
        return tresBinding.replaceFirst("^(gres[/:])?gpu:", "").replaceFirst("\\b(map|mask):", "$1_gpu:");
    }
}
