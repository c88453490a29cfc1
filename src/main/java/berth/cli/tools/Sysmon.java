package berth.cli.tools;

import static java.util.stream.Collectors.joining;

import berth.model.Device;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Shows this task's simulated Intel GPUs. They have no readings and run no process.",
        version = "simulated",
        sortOptions = false)
final class Sysmon implements Runnable {
    private static final String RULE = "=".repeat(85) + "\n";

    private static final String SHORT = RULE + """
            GPU %d: %s    PCI Bus: %s
            Vendor: %s    Driver Version: simulated    Subdevices: %d
            EU Count: N/A    Threads Per EU: N/A    EU SIMD Width: N/A    Total Memory(MB): %s
            Core Frequency(MHz): N/A    Core Temperature(C): N/A
            """ + RULE + "Running Processes: N/A\n";

    private static final String LONG = RULE + "GPU %d\n" + RULE + """
            Name,                                   %s
            PCI Bus,                                %s
            Vendor,                                 %s
            Level Zero GPU Driver Version,          simulated
            Subdevices,                             %d
            Memory Size(MB),                        %s
            """;

    @Option(
            names = {"-p", "--processes"},
            description = "A summary of each GPU. This is the default.")
    boolean summary;

    @Option(
            names = {"-l", "--list"},
            description = "The GPUs and their tiles.")
    boolean list;

    @Option(
            names = {"-d", "--details"},
            description = "What is known of each GPU, a fact to a line.")
    boolean details;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    @Mixin
    Help help = new Help();

    private final CallingTask task;

    Sysmon(CallingTask task) {
        this.task = task;
    }

    @Override
    public void run() {
        if (Stream.of(summary, list, details).filter(given -> given).count() > 1) {
            throw new Misuse("give only one of -p, -l and -d");
        }
        List<Gpu> gpus = task.devices(Device.Maker.INTEL);
        if (list && !gpus.isEmpty()) {
            task.print("Driver #0: API Version simulated\n");
        }
        gpus.forEach(gpu -> task.print(list ? tree(gpu) : facts(gpu)));
    }

    private String facts(Gpu gpu) {
        String memory = gpu.mebibytes().map(total -> total + ".0").orElse(CallingTask.ABSENT);
        return (details ? LONG : SHORT)
                .formatted(gpu.position(), gpu.model(), gpu.busId(), XpuProperty.VENDOR, subdevices(gpu), memory);
    }

    private static String tree(Gpu gpu) {
        return "-- Device #%d: %s\n".formatted(gpu.position(), gpu.model())
                + IntStream.range(0, subdevices(gpu))
                        .mapToObj(tile -> "---- Subdevice #%d: %s\n".formatted(tile, gpu.model()))
                        .collect(joining());
    }

    private static int subdevices(Gpu gpu) {
        return gpu.device().tiles() > 1 ? gpu.device().tiles() : 0;
    }
}
