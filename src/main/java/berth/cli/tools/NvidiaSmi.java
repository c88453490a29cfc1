package berth.cli.tools;

import static java.util.stream.Collectors.joining;

import berth.model.Device;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Shows this task's simulated NVIDIA GPUs. They have no readings and run no process.",
        abbreviateSynopsis = true,
        sortOptions = false)
final class NvidiaSmi implements Callable<Integer> {
    static final int NOT_FOUND = 6;
    static final String NO_DEVICES = "No devices were found";

    private static final String PROCESSES = """

            +-----------------------------------------------------------------------------+
            | Processes:                                                                  |
            |  GPU   GI   CI        PID   Type   Process name                  GPU Memory |
            |        ID   ID                                                   Usage      |
            |=============================================================================|
            |  No running processes found                                                 |
            +-----------------------------------------------------------------------------+
            """;

    @Option(
            names = {"-L", "--list-gpus"},
            description = "One line for each GPU, with its UUID.")
    boolean list;

    @Option(
            names = "--query-gpu",
            split = ",",
            paramLabel = "FIELD",
            description =
                    "As CSV. These have values: timestamp, count, index, name, uuid,%npci.bus_id, memory.total and compute_cap.")
    List<String> gpuFields = new ArrayList<>();

    @Option(
            names = "--query-compute-apps",
            split = ",",
            paramLabel = "FIELD",
            description = "As CSV, which has no rows.")
    List<String> processFields = new ArrayList<>();

    @Option(
            names = "--format",
            split = ",",
            paramLabel = "WORD",
            description = "csv, and perhaps noheader and nounits.")
    List<String> format = new ArrayList<>();

    @Option(
            names = {"-i", "--id"},
            split = ",",
            paramLabel = "GPU",
            description = "Only these: by index, bus id or UUID.")
    List<String> names = new ArrayList<>();

    @Option(
            names = {"-l", "--loop"},
            arity = "0..1",
            fallbackValue = "5",
            paramLabel = "SECONDS",
            description = "Repeat until stopped. The default is 5.")
    @Nullable
    Integer seconds;

    @Option(
            names = {"-lms", "--loop-ms"},
            paramLabel = "MILLISECONDS",
            description = "The same, more often.")
    @Nullable
    Integer milliseconds;

    @Mixin
    Help help = new Help();

    private final CallingTask task;

    NvidiaSmi(CallingTask task) {
        this.task = task;
    }

    @Override
    public Integer call() {
        boolean isQuery = !gpuFields.isEmpty() || !processFields.isEmpty();
        if (Stream.of(list, !gpuFields.isEmpty(), !processFields.isEmpty())
                        .filter(given -> given)
                        .count()
                > 1) {
            throw new Misuse("give only one of -L, --query-gpu and --query-compute-apps");
        }
        if (!isQuery && !format.isEmpty()) {
            throw new Misuse("--format goes with --query-gpu or --query-compute-apps");
        }
        Optional<Duration> interval = interval();
        List<Gpu> all = task.devices(Device.Maker.NVIDIA);
        Optional<Query> query = isQuery ? Optional.of(query(all.size())) : Optional.empty();
        List<Gpu> gpus = Gpu.named(names, all).orElse(List.of());
        if (gpus.isEmpty()) {
            return task.fail(NOT_FOUND, list && all.isEmpty() ? "No devices found." : NO_DEVICES);
        }
        if (list || isQuery) {
            task.sayThatAllIsSimulated();
        }
        if (query.isPresent()) {
            task.print(query.get().titles());
            task.loop(interval, () -> query.get().rows(gpuFields.isEmpty() ? List.of() : gpus, "[N/A]"));
        } else {
            task.loop(interval, () -> list ? lines(gpus) : summary(gpus));
        }
        return 0;
    }

    private Optional<Duration> interval() {
        if (seconds != null && milliseconds != null) {
            throw new Misuse("give only one of -l and -lms");
        }
        return Optional.ofNullable(seconds)
                .map(given -> Duration.ofSeconds(CallingTask.positive("-l", given)))
                .or(() -> Optional.ofNullable(milliseconds)
                        .map(given -> Duration.ofMillis(CallingTask.positive("-lms", given))));
    }

    private Query query(int count) {
        return gpuFields.isEmpty()
                ? Query.of(processFields, NvidiaFields::ofProcesses, format)
                : Query.of(gpuFields, name -> NvidiaFields.ofGpus(name, task, count), format);
    }

    private static String lines(List<Gpu> gpus) {
        return gpus.stream()
                .map(gpu -> "GPU %d: %s (UUID: GPU-%s)\n".formatted(gpu.position(), gpu.model(), gpu.uuid()))
                .collect(joining());
    }

    private String summary(List<Gpu> gpus) {
        return gpus.stream().map(NvidiaSmi::rows).collect(joining("", head(task.now(SmiTable.TIME)), PROCESSES));
    }

    private static String head(String time) {
        return """
                %s
                +-----------------------------------------------------------------------------+
                | NVIDIA-SMI simulated    Driver Version: N/A          CUDA Version: N/A      |
                |-------------------------------+----------------------+----------------------+
                | GPU  Name        Persistence-M| Bus-Id        Disp.A | Volatile Uncorr. ECC |
                | Fan  Temp  Perf  Pwr:Usage/Cap|         Memory-Usage | GPU-Util  Compute M. |
                |                               |                      |               MIG M. |
                |===============================+======================+======================|
                """.formatted(time);
    }

    private static String rows(Gpu gpu) {
        return """
                | %3d  %s  N/A  | %s N/A |                  N/A |
                | N/A   N/A   N/A     N/A / N/A | %20s |     N/A          N/A |
                |                               |                      |                  N/A |
                +-------------------------------+----------------------+----------------------+
                """.formatted(gpu.position(), SmiTable.name(gpu), gpu.longBusId(), SmiTable.memory(gpu));
    }
}
