package berth.slurm.option;

import berth.model.Binding;
import berth.model.Gpus;
import berth.model.Memory;
import berth.model.Resources;
import berth.model.ResourcesBuilder;
import berth.slurm.Counts;
import berth.slurm.Sizes;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the options that say what a job needs. */
public final class ResourceOptions {
    public static final List<String> MEMORY_OPTIONS = List.of("mem", "mem-per-cpu", "mem-per-gpu");

    private ResourceOptions() {}

    /** For a new job: with the counts that follow from others filled in, and those that disagree refused. */
    public static Resources read(Arguments options, Consumer<String> warnings) {
        return new CountReconciler(asGiven(options), warnings).reconcile(options);
    }

    /** Each count as it was given. */
    public static Resources asGiven(Arguments options) {
        ResourcesBuilder given = Resources.UNSAID
                .with()
                .nodes(options.value("nodes", Counts::nodes).orElse(null))
                .tasks(Counts.of(options, "ntasks"))
                .tasksPerNode(Counts.of(options, "ntasks-per-node"))
                .tasksPerGpu(Counts.of(options, "ntasks-per-gpu"))
                .cpusPerTask(Optional.ofNullable(Counts.of(options, "cpus-per-task"))
                        .or(() -> GpuOptions.cpusPerTask(options))
                        .orElse(null))
                .cpusPerGpu(Counts.of(options, "cpus-per-gpu"))
                .cpusPerNode(Counts.of(options, "mincpus"))
                .gpusPerNode(some(GpuOptions.perNode(options)))
                .gpusInAll(some(GpuOptions.inAll(options)))
                .gpusPerTask(some(GpuOptions.perTask(options)))
                .byGres(GpuOptions.byGres(options).isPresent())
                .shards(some(GpuOptions.shards(options)))
                .exclusive(isExclusive(options))
                .overcommit(options.has("overcommit"))
                .oneThreadPerCore(CpuShape.of(options).oneThreadPerCore());
        memoryOption(options).ifPresent(name -> {
            Memory size =
                    options.value(name, text -> Sizes.parse("--" + name, text)).orElseThrow();
            if (name.equals("mem-per-gpu")) {
                given.memoryPerGpu(size);
            } else if (name.equals("mem") || size.equals(Memory.NONE)) {
                given.memoryPerNode(size);
            } else {
                given.memoryPerCpu(size);
            }
        });
        return given.build();
    }

    /** By {@code --hint}, {@code --threads-per-core} or {@code -B}. */
    public static Binding.Threads threads(Arguments options) {
        return CpuShape.threadsOf(options);
    }

    /** For a request to share its nodes only with its owner's jobs, which berth's scheduler cannot see to. */
    public static Optional<String> warningAmongOtherUsers(Arguments options) {
        return exclusive(options)
                .filter(Set.of("user", "mcs")::contains)
                .map(
                        value -> "--exclusive=" + value
                                + " has no effect here: other users' jobs may share its node; --exclusive alone takes all of it");
    }

    private static boolean isExclusive(Arguments options) {
        return exclusive(options).filter(Set.of("", "exclusive")::contains).isPresent();
    }

    /** The value of {@code --exclusive}, unless {@code --oversubscribe} follows it. */
    private static Optional<String> exclusive(Arguments options) {
        return options.lastOf("exclusive", "oversubscribe")
                .filter("exclusive"::equals)
                .flatMap(options::value)
                .map(value -> value.toLowerCase(Locale.ROOT));
    }

    /** One that was written down wins over the others' variables, but never over another that was. */
    private static Optional<String> memoryOption(Arguments options) {
        List<String> given = MEMORY_OPTIONS.stream().filter(options::has).toList();
        List<String> written =
                given.stream().filter(name -> !options.fromVariable(name)).toList();
        if (written.size() > 1) {
            throw BadOption.fatal("--mem, --mem-per-cpu, and --mem-per-gpu are mutually exclusive.\n"
                    + "keep one; the command line does not override a directive for another");
        }
        if (written.isEmpty() && given.size() > 1) {
            throw BadOption.fatal(
                    "SLURM_MEM_PER_CPU, SLURM_MEM_PER_GPU, and SLURM_MEM_PER_NODE are mutually exclusive.\n"
                            + "unset all but one of the variables for memory");
        }
        return (written.isEmpty() ? given : written).stream().findFirst();
    }

    private static @Nullable Gpus some(Optional<Gpus> gpus) {
        return gpus.filter(each -> each.count() > 0).orElse(null);
    }
}
