package berth.cli.tools;

import static java.util.stream.Collectors.joining;

import berth.cli.tools.Query.Family;
import berth.cli.tools.Query.Field;
import berth.model.Device;
import berth.model.Problem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Unlike the others, it keeps the node's numbers for a task that has only some of the cards. */
@Command(
        description = "Shows this task's simulated Gaudi cards. They have no readings and run no process.",
        abbreviateSynopsis = true,
        sortOptions = false)
final class HlSmi implements Callable<Integer> {
    static final String NO_DEVICES = "habanalabs driver is not loaded or no AIPs available, aborting...";

    private static final List<Family> OF_REAL_CARDS = List.of(
            new Family("MiB", "memory\\.(used|free)"),
            new Family("%", "utilization\\.(aip|memory)"),
            new Family("W", "power\\.(draw|max)"),
            new Family("C", "temperature\\.aip"),
            new Family("", "driver_version | serial | (ecc|stats\\.violation|pcie\\.link|clocks)\\.[\\w.-]+"));

    private static final String HEAD = """
            +-----------------------------------------------------------------------------+
            | HL-SMI Version:                                                   simulated |
            | Driver Version:                                                         N/A |
            |-------------------------------+----------------------+----------------------+
            | AIP  Name        Persistence-M| Bus-Id        Disp.A | Volatile Uncor-Events|
            | Fan  Temp  Perf  Pwr:Usage/Cap|         Memory-Usage | AIP-Util  Compute M. |
            |===============================+======================+======================|
            """;
    private static final String PROCESSES = """
            | Compute Processes:                                               AIP Memory |
            |  AIP       PID   Type   Process name                             Usage      |
            |=============================================================================|
            """;
    private static final String FOOT = "+" + "=".repeat(77) + "+\n";

    @Option(
            names = {"-Q", "--query-aip"},
            split = ",",
            paramLabel = "FIELD",
            description =
                    "As CSV. These have values: timestamp, index, module_id, name, uuid, bus_id and memory.total.")
    List<String> fields = new ArrayList<>();

    @Option(
            names = {"-f", "--format"},
            split = ",",
            paramLabel = "WORD",
            description = "csv, and perhaps noheader and nounits.")
    List<String> format = new ArrayList<>();

    @Option(
            names = {"-i", "--device"},
            split = ",",
            paramLabel = "CARD",
            description = "Only these: by bus id or index.")
    List<String> names = new ArrayList<>();

    @Option(
            names = {"-l", "--loop"},
            arity = "0..1",
            fallbackValue = "5",
            paramLabel = "SECONDS",
            description = "Repeat until stopped. The default is 5.")
    @Nullable
    Integer seconds;

    @Mixin
    Help help = new Help();

    private final CallingTask task;

    HlSmi(CallingTask task) {
        this.task = task;
    }

    @Override
    public Integer call() {
        if (fields.isEmpty() && !format.isEmpty()) {
            throw new Misuse("--format goes with --query-aip");
        }
        Optional<Duration> interval =
                Optional.ofNullable(seconds).map(given -> Duration.ofSeconds(CallingTask.positive("-l", given)));
        Optional<Query> query =
                fields.isEmpty() ? Optional.empty() : Optional.of(Query.of(fields, this::field, format));
        List<Gpu> all = task.devices(Device.Maker.GAUDI);
        if (all.isEmpty()) {
            return task.fail(1, NO_DEVICES);
        }
        List<Gpu> cards = Gpu.named(names, all, Gpu::number)
                .orElseThrow(() -> new Problem("-i names a card that this task does not have; it has "
                        + all.stream().map(Gpu::busId).collect(joining(", "))));
        if (query.isPresent()) {
            task.sayThatAllIsSimulated();
            task.print(query.get().titles());
            task.loop(interval, () -> query.get().rows(cards, CallingTask.ABSENT));
        } else {
            task.loop(interval, () -> summary(cards));
        }
        return 0;
    }

    private Optional<Field> field(String name) {
        return switch (name) {
            case "timestamp" -> Optional.of(Field.of(name, _ -> task.now(SmiTable.TIME)));
            case "index", "module_id" -> Optional.of(Field.of(name, Gpu::number));
            case "name" -> Optional.of(Field.of(name, Gpu::model));
            case "uuid" -> Optional.of(Field.of(name, Gpu::uuid));
            case "bus_id" -> Optional.of(Field.of(name, Gpu::busId));
            case "memory.total" -> Optional.of(new Field(name, "MiB", Gpu::mebibytes));
            default -> Family.find(OF_REAL_CARDS, name);
        };
    }

    private static String summary(List<Gpu> cards) {
        return HEAD
                + cards.stream().map(HlSmi::rows).collect(joining())
                + cards.stream().map(HlSmi::noProcess).collect(joining("", PROCESSES, FOOT));
    }

    private static String rows(Gpu card) {
        return """
                | %3d  %s  N/A  | %s     N/A |                  N/A |
                | N/A   N/A   N/A     N/A / N/A | %20s |     N/A          N/A |
                |-------------------------------+----------------------+----------------------+
                """.formatted(card.number(), SmiTable.name(card), card.busId(), SmiTable.memory(card));
    }

    private static String noProcess(Gpu card) {
        return """
                | %3d        N/A   N/A    N/A                                      N/A        |
                """.formatted(card.number());
    }
}
