package berth.advice.check.site;

import static java.util.stream.Collectors.joining;

import berth.model.Gpus;
import berth.model.Text;
import berth.slurm.option.Arguments;
import berth.slurm.option.GpuOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An option that counts devices, to be written again with another type or number. */
public record GpuOption(String option, Gpus gpus, String prefix) {
    /** The options in force, with the one that binds a single node first. */
    public static List<GpuOption> of(Attempt attempt) {
        Arguments options = attempt.options();
        var counts = new ArrayList<GpuOption>();
        GpuOptions.shards(options).ifPresent(shards -> counts.add(new GpuOption("gres", shards, "shard:")));
        GpuOptions.perNode(options.without("gpus-per-node"))
                .ifPresent(gpus -> counts.add(new GpuOption("gres", gpus, "gpu:")));
        GpuOptions.perNode(options.without("gres"))
                .ifPresent(gpus -> counts.add(new GpuOption("gpus-per-node", gpus, "")));
        GpuOptions.inAll(options).ifPresent(gpus -> counts.add(new GpuOption("gpus", gpus, "")));
        GpuOptions.perTask(options.without("tres-per-task"))
                .ifPresent(gpus -> counts.add(new GpuOption("gpus-per-task", gpus, "")));
        GpuOptions.perTask(options.without("gpus-per-task")).ifPresent(gpus -> {
            String cpus = Text.words(options.value("tres-per-task").orElseThrow(), ',').stream()
                    .filter(item -> item.startsWith("cpu"))
                    .map(item -> item + ",")
                    .collect(joining());
            counts.add(new GpuOption("tres-per-task", gpus, cpus + "gres/gpu:"));
        });
        counts.removeIf(count -> count.gpus.count() == 0);
        return counts;
    }

    /** Every count must name the same type, or none. */
    public static Remedy retyped(Attempt attempt, @Nullable String type) {
        return of(attempt).stream()
                .map(count -> count.as(new Gpus(count.gpus.count(), type)))
                .reduce(Remedy.NONE, Remedy::and);
    }

    /** The names of those options, and of the options that mean nothing without them. */
    static List<String> options(Attempt attempt) {
        return Stream.concat(
                        of(attempt).stream().map(GpuOption::option),
                        attempt.given("ntasks-per-gpu", "cpus-per-gpu", "mem-per-gpu").stream())
                .distinct()
                .toList();
    }

    Remedy counting(long count) {
        return as(new Gpus((int) count, gpus.type()));
    }

    boolean isPerNode() {
        return option.equals("gres") || option.equals("gpus-per-node");
    }

    private Remedy as(Gpus other) {
        return Remedy.set(option, prefix + other);
    }
}
