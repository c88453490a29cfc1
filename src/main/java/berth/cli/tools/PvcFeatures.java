package berth.cli.tools;

import berth.engine.NodeList.Entry;
import berth.model.Problem;
import berth.slurm.HostList;
import berth.view.text.Cell;
import berth.view.text.Column;
import berth.view.text.Screen;
import berth.view.text.Table;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Shows the simulated nodes that have GPUs of type pvc. For more, see: berth gpus --help")
final class PvcFeatures implements Runnable {
    private static final Table<Entry> TABLE = new Table<>(List.of(
            Column.left("HOSTNAME", node -> Cell.of(node.name())),
            Column.left(
                    "AVAIL_FEATURES",
                    node -> Cell.of(node.features().isEmpty() ? "(null)" : String.join(",", node.features()))),
            Column.left("GRES", node -> Cell.of(node.gres())),
            Column.left("STATE", node -> Cell.of(node.state()))));

    @Mixin
    Help help = new Help();

    private final CallingTask task;

    PvcFeatures(CallingTask task) {
        this.task = task;
    }

    @Override
    public void run() {
        Map<String, Entry> nodes = task.engine().get().nodes().nodes().stream()
                .filter(node ->
                        node.gpus().stream().anyMatch(gpu -> gpu.device().isOfType("pvc")))
                .collect(Collectors.toMap(Entry::name, node -> node));
        if (nodes.isEmpty()) {
            throw new Problem("no node of this site has a GPU of type pvc; see what it has with: berth gpus");
        }
        task.context().console().say("these nodes are simulated");
        List<Entry> byName =
                HostList.sorted(nodes.keySet()).stream().map(nodes::get).toList();
        task.print(TABLE.render(byName, Screen.of(task.context().caller())));
    }
}
