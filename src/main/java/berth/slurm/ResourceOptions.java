package berth.slurm;

import static java.util.Objects.requireNonNullElse;

import berth.model.Gpus;
import berth.model.Memory;
import berth.model.Problem;
import berth.model.Resources;
import berth.model.Text;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the options that say what a job needs. */
public final class ResourceOptions {
    private static final int LARGEST_COUNT = 1_000_000;
    private static final Pattern NODES = Pattern.compile("(\\d{1,6})(?:-(\\d{1,6}))?|-(\\d{1,6})");
    private static final Pattern GPUS = Pattern.compile("(\\d{1,6})|(?![-+\\d.]+$)([^:,]+)(?::(\\d{1,6}))?");

    private ResourceOptions() {}

    public static Resources read(Arguments options, Consumer<String> warnings) {
        if (options.has("mem") && options.has("mem-per-cpu")) {
            throw new Problem("--mem and --mem-per-cpu are mutually exclusive; keep one of them");
        }
        Integer tasks = count(options, "ntasks");
        Resources.NodeCount nodes =
                options.value("nodes", ResourceOptions::nodes).orElse(null);
        if (nodes != null && tasks != null && tasks < nodes.least()) {
            warnings.accept(
                    "can't run %d processes on %d nodes, setting nnodes to %d".formatted(tasks, nodes.least(), tasks));
            nodes = new Resources.NodeCount(tasks, tasks);
        }
        Memory perNode =
                options.value("mem", text -> Sizes.parse("--mem", text)).orElse(null);
        Memory perCpu = options.value("mem-per-cpu", text -> Sizes.parse("--mem-per-cpu", text))
                .orElse(null);
        boolean wholeNodes = Memory.NONE.equals(perCpu);
        var resources = Resources.UNSAID
                .with()
                .nodes(nodes)
                .tasks(tasks)
                .tasksPerNode(count(options, "ntasks-per-node"))
                .cpusPerTask(count(options, "cpus-per-task"))
                .memoryPerNode(wholeNodes ? Memory.NONE : perNode)
                .memoryPerCpu(wholeNodes ? null : perCpu)
                .gpusPerNode(
                        gpusPerNode(options).filter(gpus -> gpus.count() > 0).orElse(null))
                .gpusInAll(options.value("gpus", ResourceOptions::gpus)
                        .filter(gpus -> gpus.count() > 0)
                        .orElse(null))
                .byGres(options.lastOf("gres", "gpus-per-node").equals(Optional.of("gres")))
                .build();
        checkAgreement(resources.gpusPerNode(), resources.gpusInAll());
        return resources;
    }

    /** Unlike the job's resources, this keeps a count of zero, which tells a step to take none. */
    public static Optional<Gpus> gpusOfStep(Arguments options) {
        return gpusPerNode(options).or(() -> options.value("gpus", ResourceOptions::gpus));
    }

    private static Optional<Gpus> gpusPerNode(Arguments options) {
        return options.lastOf("gres", "gpus-per-node")
                .flatMap(name ->
                        options.value(name, name.equals("gres") ? ResourceOptions::gres : ResourceOptions::gpus));
    }

    private static void checkAgreement(@Nullable Gpus perNode, @Nullable Gpus inAll) {
        if (perNode == null || inAll == null) {
            return;
        }
        boolean typesDiffer = perNode.type() != null
                && inAll.type() != null
                && !perNode.type().equals(inAll.type());
        if (typesDiffer || inAll.count() % perNode.count() != 0) {
            throw invalidGres("%s GPUs in all cannot be made of %s on each node".formatted(inAll, perNode));
        }
    }

    private static @Nullable Integer count(Arguments options, String name) {
        return options.value(name, text -> {
                    int count = text.matches("\\+?\\d{1,7}") ? Integer.parseInt(text) : 0;
                    if (count < 1 || count > LARGEST_COUNT) {
                        throw new Problem("Invalid numeric value \"%s\" for --%s.\ngive a whole number from 1 to %d"
                                .formatted(Text.printable(text), name, LARGEST_COUNT));
                    }
                    return count;
                })
                .orElse(null);
    }

    private static Resources.NodeCount nodes(String text) {
        Matcher range = NODES.matcher(text);
        if (range.matches()) {
            int least = range.group(1) == null ? 1 : Integer.parseInt(range.group(1));
            String most = range.group(3) != null ? range.group(3) : requireNonNullElse(range.group(2), range.group(1));
            if (least >= 1 && Integer.parseInt(most) >= least) {
                return new Resources.NodeCount(least, Integer.parseInt(most));
            }
        }
        throw new BadOption(
                BadOption.Kind.VALUE,
                "\"%s\" is not a valid node count\ngive a number such as 2, or a range such as 2-4"
                        .formatted(Text.printable(text)));
    }

    private static Gpus gres(String text) {
        String resource =
                text.startsWith("gres:") || text.startsWith("gres/") ? text.substring("gres:".length()) : text;
        if (resource.equalsIgnoreCase("none")) {
            return new Gpus(0, null);
        }
        if (resource.equals("gpu")) {
            return new Gpus(1, null);
        }
        if (!resource.startsWith("gpu:") || resource.contains(",")) {
            throw invalidGres("\"%s\" is not gpu, gpu:N or gpu:TYPE:N".formatted(text));
        }
        return gpus(resource.substring("gpu:".length()));
    }

    private static Gpus gpus(String text) {
        Matcher gpus = GPUS.matcher(text);
        if (!gpus.matches()) {
            throw invalidGres("\"%s\" is not a number of GPUs, such as 2 or a100:2".formatted(text));
        }
        String count = gpus.group(1) != null ? gpus.group(1) : requireNonNullElse(gpus.group(3), "1");
        return new Gpus(Integer.parseInt(count), gpus.group(2));
    }

    private static Problem invalidGres(String explanation) {
        return new Problem("Invalid generic resource (gres) specification\n" + Text.printable(explanation));
    }
}
