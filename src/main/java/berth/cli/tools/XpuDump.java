package berth.cli.tools;

import static java.util.stream.Collectors.joining;

import berth.model.Device;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "dump", description = "Print metrics as CSV, at an interval. Each is N/A.", sortOptions = false)
@SuppressWarnings("NullAway.Init")
final class XpuDump implements Callable<Integer> {
    /** By their numbers. A real card has a column for each of its links and engines, from 21 to 28. */
    private static final List<String> TITLES = """
            GPU Utilization (%)
            GPU Power (W)
            GPU Frequency (MHz)
            GPU Core Temperature (Celsius Degree)
            GPU Memory Temperature (Celsius Degree)
            GPU Memory Utilization (%)
            GPU Memory Read (kB/s)
            GPU Memory Write (kB/s)
            GPU Energy Consumed (J)
            GPU EU Array Active (%)
            GPU EU Array Stall (%)
            GPU EU Array Idle (%)
            Reset Counter
            Programming Errors
            Driver Errors
            Cache Errors Correctable
            Cache Errors Uncorrectable
            GPU Memory Bandwidth Utilization (%)
            GPU Memory Used (MiB)
            PCIe Read (kB/s)
            PCIe Write (kB/s)
            Xe Link Throughput (kB/s)
            Compute engine utilizations (%)
            Render engine utilizations (%)
            Media decoder engine utilizations (%)
            Media encoder engine utilizations (%)
            Copy engine utilizations (%)
            Media enhancement engine utilizations (%)
            3D engine utilizations (%)
            GPU Memory Errors Correctable
            GPU Memory Errors Uncorrectable
            Compute engine group utilization (%)
            Render engine group utilization (%)
            Media engine group utilization (%)
            Copy engine group utilization (%)
            Throttle reason
            Media Engine Frequency (MHz)
            """.lines().toList();

    @Spec
    CommandSpec spec;

    @Option(
            names = {"-d", "--device"},
            split = ",",
            paramLabel = "GPU",
            description = "Ids or bus ids, or -1 for all.")
    List<String> names = new ArrayList<>();

    @Option(
            names = {"-t", "--tile"},
            split = ",",
            paramLabel = "TILE",
            description = "A row for each of these tiles.")
    List<Integer> tiles = new ArrayList<>();

    @Option(
            names = {"-m", "--metrics"},
            split = ",",
            paramLabel = "METRIC",
            description = "By the numbers below.")
    List<Integer> metrics = new ArrayList<>();

    @Option(names = "-i", paramLabel = "SECONDS", description = "The interval. The default is 1.")
    int seconds = 1;

    @Option(names = "-n", paramLabel = "ROUNDS", description = "Stop after so many. The default is never.")
    @Nullable
    Integer rounds;

    @Option(
            names = {"-h", "--help"},
            description = "Show this help.")
    boolean help;

    private final CallingTask task;

    XpuDump(CallingTask task) {
        this.task = task;
    }

    @Override
    public Integer call() {
        if (help || spec.commandLine().getParseResult().matchedArgs().isEmpty()) {
            task.print(spec.commandLine().getUsageMessage() + legend());
            return 0;
        }
        if (names.isEmpty() || metrics.isEmpty()) {
            throw new Misuse("dump needs devices and metrics, as in: " + task.tool() + " dump -d 0 -m 0,1,2");
        }
        List<String> titles = metrics.stream().map(this::title).toList();
        Duration interval = Duration.ofSeconds(CallingTask.positive("-i", seconds));
        long count = rounds == null ? Long.MAX_VALUE : CallingTask.positive("-n", rounds);
        List<Gpu> gpus = Gpu.named(
                        names.equals(List.of(XpuSmi.ALL)) ? List.of() : names, task.devices(Device.Maker.INTEL))
                .orElse(List.of());
        if (gpus.isEmpty()) {
            return XpuSmi.noSuchDevice(task);
        }
        if (!gpus.stream().allMatch(this::hasTheTiles)) {
            return task.fail(XpuSmi.NO_SUCH_TILE, "Error: Tile not found");
        }
        task.sayThatAllIsSimulated();
        task.print("Timestamp, DeviceId, " + (byTile() ? "TileId, " : "") + String.join(", ", titles) + "\n");
        task.repeat(count, interval, () -> rows(gpus));
        return 0;
    }

    /** -1 stands for the whole card. */
    private boolean byTile() {
        return !tiles.isEmpty() && !tiles.equals(List.of(-1));
    }

    private boolean hasTheTiles(Gpu gpu) {
        return !byTile()
                || tiles.stream()
                        .allMatch(tile -> tile >= 0 && tile < gpu.device().tiles());
    }

    private String rows(List<Gpu> gpus) {
        String time = task.now("HH:mm:ss.SSS");
        String readings = (",  " + CallingTask.ABSENT).repeat(metrics.size());
        List<String> parts = byTile() ? tiles.stream().map(", %4d"::formatted).toList() : List.of("");
        return gpus.stream()
                .flatMap(gpu ->
                        parts.stream().map(part -> "%s, %4d%s%s\n".formatted(time, gpu.position(), part, readings)))
                .collect(joining());
    }

    private String title(int metric) {
        if (metric < 0 || metric >= TITLES.size()) {
            throw new Misuse("no metric has the number %d; see: %s dump --help".formatted(metric, task.tool()));
        }
        return TITLES.get(metric);
    }

    private static String legend() {
        return IntStream.range(0, TITLES.size())
                .mapToObj(metric -> "%4d. %s\n".formatted(metric, TITLES.get(metric)))
                .collect(joining("", "\nMetrics:\n", ""));
    }
}
