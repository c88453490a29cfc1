package berth.cli.tools;

import static java.util.stream.Collectors.joining;

import berth.cli.device.Route;
import berth.model.Device;
import berth.view.text.Widths;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "topology", description = "Show the routes between the tiles, as the site file states them.")
final class XpuMatrix implements Callable<Integer> {
    private record Tile(Gpu gpu, int number) {
        String label() {
            return "GPU " + gpu.position() + "/" + number;
        }

        Route.End end() {
            return new Route.End(gpu.card(), number);
        }
    }

    @Option(
            names = {"-m", "--matrix"},
            required = true,
            description =
                    "With each one's CPUs. S: itself. MDF: one card. XL: Xe Link. NODE, SYS: PCIe within a NUMA node, and between two.")
    boolean matrix;

    @Mixin
    Help help = new Help();

    private final CallingTask task;

    XpuMatrix(CallingTask task) {
        this.task = task;
    }

    @Override
    public Integer call() {
        List<Tile> tiles = task.devices(Device.Maker.INTEL).stream()
                .flatMap(gpu -> IntStream.range(0, gpu.device().tiles()).mapToObj(tile -> new Tile(gpu, tile)))
                .toList();
        if (tiles.isEmpty()) {
            return XpuSmi.noSuchDevice(task);
        }
        task.sayThatAllIsSimulated();
        int width = tiles.getLast().label().length() + 2;
        var text = new StringBuilder(line("", tiles.stream().map(Tile::label), "CPU Affinity", width));
        for (Tile tile : tiles) {
            text.append(line(tile.label(), tiles.stream().map(peer -> sign(tile, peer)), tile.gpu.nearCpus(), width));
        }
        task.print(text.toString());
        return 0;
    }

    private static String line(String label, Stream<String> cells, String cpus, int width) {
        return Stream.concat(Stream.of(label), cells)
                .map(cell -> Widths.alignLeft(cell, width))
                .collect(joining("", "", cpus + "\n"));
    }

    /** The real tool tells no switch or bridge apart. */
    private static String sign(Tile from, Tile to) {
        Route route = Route.between(from.end(), to.end());
        return switch (route.kind()) {
            case SELF -> "S";
            case SAME_CARD -> "MDF";
            case PCIE_SWITCH, PCIE_SWITCHES, PCIE_HOST_BRIDGE -> Route.Kind.NUMA_NODE.sign();
            case UNKNOWN -> CallingTask.ABSENT;
            default -> route.sign();
        };
    }
}
