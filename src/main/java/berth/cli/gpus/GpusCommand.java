package berth.cli.gpus;

import berth.cli.Console;
import berth.cli.Root;
import berth.device.Quantities;
import berth.engine.NodeList;
import berth.model.Text;
import berth.slurm.Constraints;
import berth.view.gpus.GpuModel;
import berth.view.gpus.GpusJson;
import berth.view.text.Screen;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "gpus",
        description = "Show each node's accelerators and features, and which are free.",
        footer = "%nA GPU is free if a job could get all of it now.",
        sortOptions = false)
public final class GpusCommand implements Runnable {
    /** A cluster is not asked again each time. */
    private static final Duration WORTH_DATING = Duration.ofSeconds(5);

    @ParentCommand
    @SuppressWarnings("NullAway.Init")
    Root root;

    @Option(
            names = {"-p", "--partition"},
            paramLabel = "NAME",
            split = ",",
            description = "Only the nodes of these partitions.")
    List<String> partitions = new ArrayList<>();

    @Option(
            names = {"-t", "--type"},
            paramLabel = "TYPE",
            split = ",",
            description = "Only GPUs of these types, as --gres=gpu:TYPE matches them.")
    List<String> types = new ArrayList<>();

    @Option(
            names = {"-C", "--constraint"},
            paramLabel = "EXPR",
            description = "Only GPUs that meet this, as in sbatch: 'vram40g&cc8.0'.")
    @Nullable
    String constraint;

    @Option(names = "--free", description = "Only the nodes that have a free GPU.")
    boolean free;

    @Option(names = "--summary", description = "Only the summary by model.")
    boolean summary;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Override
    public void run() {
        var filter = new GpuFilter(partitions, types, constraint == null ? null : Constraints.parse(constraint));
        NodeList all = root.engine().nodes().withAcceleratorsOnly();
        List<NodeList.Entry> matching = filter.apply(all.nodes());
        List<NodeList.Entry> shown =
                matching.stream().filter(node -> !free || node.free() > 0).toList();
        Console console = root.context().console();
        if (json) {
            console.printJson(GpusJson.of(all, summary ? null : shown, GpuModel.of(shown)));
        } else if (!shown.isEmpty()) {
            var tables = new GpuTables(Screen.of(root.context().caller()));
            console.print((all.simulated() ? "Simulated nodes and GPUs\n" : "")
                    + (summary ? "" : tables.nodes(shown) + "\n")
                    + tables.models(GpuModel.of(shown)));
        }
        if (shown.isEmpty()) {
            console.say(whyNone(all, matching));
        }
        Duration age = Duration.between(all.taken(), Instant.now());
        if (!json && age.compareTo(WORTH_DATING) >= 0) {
            console.say("this is as of " + Quantities.briefDuration(age) + " ago");
        }
    }

    private static String whyNone(NodeList all, List<NodeList.Entry> matching) {
        if (matching.isEmpty()) {
            return all.simulated()
                    ? "this simulated site has no GPU"
                    : "there is no GPU here; `berth doctor` says what was looked for";
        }
        int gpus = matching.stream().mapToInt(node -> node.gpus().size()).sum();
        return "no GPU is free now, of %s; leave out --free to see why"
                .formatted(Text.count(gpus, all.simulated() ? "simulated GPU" : "GPU"));
    }
}
