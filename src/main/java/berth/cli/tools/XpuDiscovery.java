package berth.cli.tools;

import static java.util.stream.Collectors.joining;

import berth.model.Device;
import berth.model.Text;
import berth.view.text.Widths;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.json.JsonMapper;

@Command(name = "discovery", description = "List the GPUs, or describe one.", sortOptions = false)
final class XpuDiscovery implements Callable<Integer> {
    private static final int INFORMATION_WIDTH = 84;
    private static final String RULE = "+-----------+" + "-".repeat(INFORMATION_WIDTH + 2) + "+\n";

    @Option(
            names = {"-d", "--device"},
            paramLabel = "GPU",
            description = "All that is known of this one: an id or a bus id.")
    @Nullable
    String name;

    @Option(
            names = {"-j", "--json"},
            description = "Print JSON.")
    boolean json;

    @Option(
            names = "--dump",
            split = ",",
            paramLabel = "PROPERTY",
            description = "As CSV: numbers from 1 to 25, or -1 for all.")
    List<String> dumped = new ArrayList<>();

    @Mixin
    Help help = new Help();

    private final CallingTask task;

    XpuDiscovery(CallingTask task) {
        this.task = task;
    }

    @Override
    public Integer call() {
        if (!dumped.isEmpty() && (json || name != null)) {
            throw new Misuse("--dump prints CSV for every GPU, so leave out -j and -d");
        }
        List<XpuProperty> columns =
                dumped.stream().flatMap(XpuDiscovery::numbered).toList();
        Optional<List<Gpu>> chosen =
                Gpu.named(name == null ? List.of() : List.of(name), task.devices(Device.Maker.INTEL));
        if (chosen.isEmpty()) {
            return XpuSmi.noSuchDevice(task);
        }
        List<Gpu> gpus = chosen.get();
        if ((json || !columns.isEmpty()) && !gpus.isEmpty()) {
            task.sayThatAllIsSimulated();
        }
        task.print(json ? json(gpus) : columns.isEmpty() ? table(gpus) : csv(gpus, columns));
        return 0;
    }

    private List<XpuProperty> shown() {
        return name == null ? XpuProperty.BRIEF : XpuProperty.FULL;
    }

    private String table(List<Gpu> gpus) {
        if (gpus.isEmpty()) {
            return "No device discovered\n";
        }
        var table = new StringBuilder(RULE + row("Device ID", "Device Information (simulated)") + RULE);
        for (Gpu gpu : gpus) {
            String id = XpuProperty.ID.text(gpu);
            for (XpuProperty property : shown()) {
                table.append(row(id, property.label() + ": " + property.text(gpu)));
                id = "";
            }
            table.append(RULE);
        }
        return table.toString();
    }

    private static String row(String id, String information) {
        return "| %-9s | %s |\n".formatted(id, Widths.alignLeft(information, INFORMATION_WIDTH));
    }

    /** Spaced as the real tool's is, since scripts grep it. */
    private String json(List<Gpu> gpus) {
        var indenter = new DefaultIndenter("    ", "\n");
        var printer = new DefaultPrettyPrinter(Separators.createDefaultInstance()
                        .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                        .withArrayEmptySeparator(""))
                .withObjectIndenter(indenter)
                .withArrayIndenter(indenter);
        List<Map<String, Object>> objects = gpus.stream().map(this::object).toList();
        Object document = name == null ? Map.of("device_list", objects) : objects.getFirst();
        return JsonMapper.shared().writer().with(printer).writeValueAsString(document) + "\n";
    }

    private Map<String, Object> object(Gpu gpu) {
        var object = new TreeMap<String, Object>();
        Stream.concat(Stream.of(XpuProperty.ID, XpuProperty.TYPE), shown().stream())
                .forEach(property -> property.value().apply(gpu).ifPresent(value -> object.put(property.key(), value)));
        return object;
    }

    private static String csv(List<Gpu> gpus, List<XpuProperty> columns) {
        return columns.stream().map(XpuProperty::label).collect(joining(",", "", "\n"))
                + gpus.stream()
                        .map(gpu -> columns.stream()
                                .map(column -> cell(column, gpu))
                                .collect(joining(",", "", "\n")))
                        .collect(joining());
    }

    private static String cell(XpuProperty column, Gpu gpu) {
        return column.equals(XpuProperty.ID)
                ? column.text(gpu)
                : '"' + column.text(gpu).replace("\"", "\"\"") + '"';
    }

    private static Stream<XpuProperty> numbered(String word) {
        List<XpuProperty> found = Stream.concat(Stream.of(XpuProperty.ID), XpuProperty.FULL.stream())
                .filter(property -> property.id() > 0)
                .filter(property -> word.equals(XpuSmi.ALL) || word.equals(Integer.toString(property.id())))
                .sorted(Comparator.comparingInt(XpuProperty::id))
                .toList();
        if (found.isEmpty()) {
            throw new Misuse(
                    "no property has the number '" + Text.printable(word) + "'; they run from 1 to 25, and -1 is all");
        }
        return found.stream();
    }
}
