package berth.slurm.option;

import static java.util.Objects.requireNonNullElse;

import berth.model.Caller;
import berth.model.Placement;
import berth.model.Problem;
import berth.model.Request;
import berth.model.Resources;
import berth.model.TimeLimit;
import berth.slurm.Constraints;
import berth.slurm.Counts;
import berth.slurm.Denial;
import berth.slurm.Distribution;
import berth.slurm.HostList;
import berth.slurm.IndexLists;
import berth.slurm.Sizes;
import berth.slurm.Times;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns the options of sbatch, srun or salloc into the job that they ask for. */
public record Requests(Arguments options, Caller caller, UserFiles files, Consumer<String> warnings) {
    /** The caller adds the command, and an srun's first step. Throws a {@link Denial} where Slurm's controller would. */
    public Request read(Request.Kind kind, String defaultName) {
        if (options.has("quiet") && options.has("verbose")) {
            throw new Problem("don't specify both --verbose (-v) and --quiet (-Q)");
        }
        if (CpuShape.hint(options).isEmpty() && options.isWritten("hint")) {
            warnings.accept("--hint has no effect beside --threads-per-core, --ntasks-per-core or -B");
        }
        Resources resources = ResourceOptions.read(options, warnings);
        Placement placement = placement(resources);
        String folder = caller.absolute(options.name("chdir").orElse("."));
        return Request.of(kind, options.value("job-name").orElse(defaultName), folder)
                .with()
                .comment(options.value("comment").orElse(null))
                .wckey(options.name("wckey").orElse(null))
                .partitions(partitions())
                .timeLimit(timeLimit(options).orElse(null))
                .leastTime(leastTime())
                .resources(resources)
                .placement(placement)
                .queueing(QueueOptions.read(options, caller))
                .array(options.value("array", IndexLists::parseArray).orElse(null))
                .streams(kind == Request.Kind.SBATCH ? streams() : null)
                .warning(options.value("signal", Notices::warning).orElse(null))
                .mail(Notices.mail(options, warnings))
                .requeue(options.lastOf("requeue", "no-requeue")
                        .orElse("requeue")
                        .equals("requeue"))
                .build();
    }

    /** Those of {@code --nodelist}, {@code --nodefile} or SLURM_HOSTFILE: in order, each as often as it is named. */
    public List<String> listedNodes() {
        return new NodeOptions(options, caller, files).listed();
    }

    public List<String> excludedNodes() {
        return new NodeOptions(options, caller, files).excluded();
    }

    public static Optional<TimeLimit> timeLimit(Arguments options) {
        return options.value("time", text -> Times.parseLimit("--time", text));
    }

    /** Whether {@code --open-mode} says to append; Slurm reads only its first letter. */
    public static Optional<Boolean> appends(Arguments options) {
        return options.value("open-mode")
                .map(mode -> mode.toLowerCase(Locale.ROOT).startsWith("a"));
    }

    private List<String> partitions() {
        List<String> names = options.list("partition");
        if (options.has("partition") && names.isEmpty()) {
            throw new Denial(
                    "invalid partition specified: (null)",
                    Denial.PARTITION,
                    (options.fromVariable("partition") ? "the variable for " : "")
                            + "--partition is empty; name one, or leave it out");
        }
        return names;
    }

    private @Nullable TimeLimit leastTime() {
        TimeLimit least = options.value("time-min", text -> Times.parseLimit("--time-min", text))
                .orElse(null);
        if (least != null && timeLimit(options).filter(least::exceeds).isPresent()) {
            throw new Denial(Denial.TIME_MIN, "--time-min is longer than --time");
        }
        return least;
    }

    private Placement placement(Resources resources) {
        if (options.name("licenses").isPresent()) {
            throw new Denial("Invalid license specification", "berth counts no licences; leave --licenses out");
        }
        CpuShape shape = CpuShape.of(options);
        List<String> required = required(resources);
        Set<String> excluded = new LinkedHashSet<>(excludedNodes());
        required.stream().filter(excluded::contains).findFirst().ifPresent(node -> {
            throw new Denial(Denial.NODE_NAME, node + " is both listed and excluded");
        });
        return Placement.ANYWHERE
                .with()
                .onlyNearCores(options.value("gres-flags")
                        .filter("enforce-binding"::equalsIgnoreCase)
                        .isPresent())
                .required(HostList.sorted(required))
                .excluded(HostList.sorted(excluded))
                .constraint(options.name("constraint", Constraints::parse).orElse(null))
                .reservation(options.name("reservation").orElse(null))
                .sockets(sockets(shape, resources))
                .coresPerSocket(shape.cores())
                .threadsPerCore(shape.threads())
                .scratch(
                        options.value("tmp", text -> Sizes.parse("--tmp", text)).orElse(null))
                .build();
    }

    private List<String> required(Resources resources) {
        List<String> nodes = listedNodes().stream().distinct().toList();
        boolean arbitrary = options.value("distribution", Distribution::parse)
                .filter(distribution -> distribution.order() == Distribution.Order.ARBITRARY)
                .isPresent();
        if (arbitrary && nodes.isEmpty()) {
            throw new Problem(
                    "With Arbitrary distribution you need to specify a nodelist or hostfile with the -w option");
        }
        if (resources.tasks() != null && resources.tasks() < nodes.size()) {
            warnings.accept(CountReconciler.tooFewTasks(resources.tasks(), nodes.size()));
            nodes = nodes.subList(0, resources.tasks());
        }
        if (resources.nodes() != null && resources.nodes().most() < nodes.size()) {
            throw new Problem(
                    "invalid number of nodes (-N %d-%d)\nthe job gets every node that is listed; to choose among nodes, use --exclude or --constraint"
                            .formatted(nodes.size(), resources.nodes().most()));
        }
        return nodes;
    }

    /** Enough for the tasks that {@code --ntasks-per-socket} allows on each. */
    private @Nullable Integer sockets(CpuShape shape, Resources resources) {
        Integer most = Counts.of(options, "ntasks-per-socket");
        long onANode = resources.tasksPerNode() != null
                ? resources.tasksPerNode()
                : Math.ceilDiv(resources.tasksOn(resources.leastNodes()), resources.leastNodes());
        if (most == null || onANode <= most) {
            return shape.sockets();
        }
        return Math.max(requireNonNullElse(shape.sockets(), 1), (int) Math.ceilDiv(onANode, most));
    }

    private Request.Streams streams() {
        String output = stream("output").orElse(options.has("array") ? "slurm-%A_%a.out" : "slurm-%j.out");
        return new Request.Streams(
                stream("input").orElse("/dev/null"),
                output,
                stream("error").orElse(output),
                appends(options).orElse(false));
    }

    private Optional<String> stream(String option) {
        return options.name(option).map(pattern -> pattern.equalsIgnoreCase("none") ? "/dev/null" : pattern);
    }
}
