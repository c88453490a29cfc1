package berth.device.intel;

import berth.device.Card;
import berth.device.Inventory;
import berth.device.KernelFiles;
import berth.device.Metric;
import berth.device.PrintedValues;
import berth.device.Reading;
import berth.device.Tool;
import berth.device.Vendor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Finds and reads the cards through xpu-smi or xpumcli, which number them in their own way. */
final class XpuSmi implements Vendor {
    private static final JsonMapper JSON = new JsonMapper();
    private static final List<Map.Entry<String, String>> PROPERTIES = List.of(
            Map.entry("number_of_eus", "Execution units"),
            Map.entry("number_of_threads_per_eu", "Threads per execution unit"),
            Map.entry("physical_eu_simd_width", "SIMD width"),
            Map.entry("core_clock_rate_mhz", "Highest clock (MHz)"),
            Map.entry("pcie_generation", "PCIe generation"),
            Map.entry("number_of_fabric_ports", "Xe Link ports"),
            Map.entry("gfx_firmware_version", "Firmware"),
            Map.entry("memory_ecc_state", "ECC"));

    private final Tool tool;
    private final Path root;

    /** By the command's own ids. */
    private final SortedMap<Integer, Card> cards = new TreeMap<>();

    private final XpuDumper dumper;

    XpuSmi(Tool tool, Path root) {
        this.tool = tool;
        this.root = root;
        dumper = new XpuDumper(tool);
    }

    @Override
    public Inventory discover() {
        var gpus = new TreeMap<Integer, Gpu>();
        try {
            for (JsonNode listed : json("discovery", "-j").path("device_list")) {
                int id = number(listed, "device_id")
                        .orElseThrow(this::unreadable)
                        .intValue();
                gpus.put(id, gpu(listed, jsonIfAny("discovery", "-d", Integer.toString(id), "-j")));
            }
        } catch (Tool.Failure failure) {
            return Inventory.none("Intel's GPUs cannot be used: " + failure.getMessage());
        }
        if (gpus.isEmpty()) {
            return Inventory.none("Intel's GPUs cannot be used: " + tool.name()
                    + " finds none; check that you may open /dev/dri/renderD*");
        }
        var busIds = new HashMap<Integer, String>();
        gpus.forEach((id, gpu) -> busIds.put(id, gpu.busId()));
        List<XeLink> links = gpus.size() == 1 ? List.of() : XpuTopology.links(printed("topology", "-m"), busIds);
        List<Card> found = new Census(List.copyOf(gpus.values()), links, tool.name(), root).numbered(List.of());
        busIds.forEach((id, busId) ->
                found.stream().filter(card -> busId.equals(card.busId())).forEach(card -> cards.put(id, card)));
        return new Inventory(found, List.of());
    }

    @Override
    public List<Reading> read(Set<Metric> wanted) {
        if (cards.isEmpty()) {
            return List.of();
        }
        List<XpuDump.Row> rows;
        try {
            rows = dumper.dump(cards, wanted);
        } catch (Tool.Failure failure) {
            return cards.values().stream()
                    .map(card -> Reading.faulty(card.id(), failure.getMessage()))
                    .toList();
        }
        JsonNode processes = jsonIfAny("ps", "-j");
        var readings = new ArrayList<Reading>();
        cards.forEach((id, card) -> readings.add(reading(
                        card, rows.stream().filter(row -> row.device() == id).toList())
                .withClientsKnown(processes.has("device_util_by_proc_list"))
                .withClients(clients(processes, id))));
        return readings;
    }

    private Reading reading(Card card, List<XpuDump.Row> rows) {
        if (rows.isEmpty()) {
            return Reading.faulty(card.id(), "it is lost: " + tool.name() + " no longer lists it");
        }
        var tally = new Tally(card.device().tiles());
        rows.forEach(row -> row.addTo(tally));
        Optional.ofNullable(card.device().memory())
                .ifPresent(memory -> tally.add(Tally.WHOLE_CARD, Metric.MEMORY_TOTAL, memory.mebibytes() * 0x1p20));
        return tally.reading(card.id());
    }

    private List<Reading.Client> clients(JsonNode processes, int device) {
        var clients = new ArrayList<Reading.Client>();
        for (JsonNode process : processes.path("device_util_by_proc_list")) {
            boolean here =
                    number(process, "device_id").filter(id -> id == device).isPresent();
            if (here && !text(process, "process_name").equals(Optional.of(tool.name()))) {
                Long bytes = number(process, "mem_size")
                        .map(kibibytes -> kibibytes * 1024)
                        .orElse(null);
                number(process, "process_id").ifPresent(pid -> clients.add(new Reading.Client(pid, bytes, List.of())));
            }
        }
        return clients;
    }

    private Gpu gpu(JsonNode listed, JsonNode details) throws Tool.Failure {
        String busId =
                text(listed, "pci_bdf_address").flatMap(KernelFiles::busId).orElseThrow(this::unreadable);
        var properties = new LinkedHashMap<String, String>();
        PROPERTIES.forEach(property ->
                text(details, property.getKey()).ifPresent(value -> properties.put(property.getValue(), value)));
        return new Gpu(
                busId,
                text(listed, "device_name").orElse("Intel GPU"),
                text(listed, "pci_device_id")
                        .filter(id -> id.matches("0x\\p{XDigit}{1,4}"))
                        .map(Integer::decode)
                        .orElse(0),
                KernelFiles.isBuiltInGraphics(busId),
                Math.clamp(number(details, "number_of_tiles").orElse(1L), 1, Gpu.MOST_TILES),
                text(listed, "uuid").orElse(null),
                text(details, "serial_number").orElse(null),
                number(details, "memory_physical_size_byte")
                        .filter(bytes -> bytes > 0)
                        .orElse(null),
                text(details, "driver_version").orElse(null),
                properties);
    }

    private JsonNode json(String... arguments) throws Tool.Failure {
        Tool.Output output = tool.run(arguments);
        JsonNode answer;
        try {
            answer = JSON.readTree(output.out());
        } catch (JacksonException notJson) {
            throw says(output.complaint());
        }
        if (!answer.isObject() || answer.has("error")) {
            throw says(text(answer, "error").orElse(output.complaint()));
        }
        return answer;
    }

    private JsonNode jsonIfAny(String... arguments) {
        try {
            return json(arguments);
        } catch (Tool.Failure failure) {
            return JSON.missingNode();
        }
    }

    private String printed(String... arguments) {
        try {
            return tool.out(arguments);
        } catch (Tool.Failure failure) {
            return "";
        }
    }

    private Tool.Failure says(String complaint) {
        return new Tool.Failure(tool.says(complaint));
    }

    private Tool.Failure unreadable() {
        return new Tool.Failure(tool.name() + " lists a GPU without its id or PCI address");
    }

    private static Optional<String> text(JsonNode object, String key) {
        JsonNode value = object.path(key);
        return value.isString() || value.isNumber() ? Gpu.known(value.asString()) : Optional.empty();
    }

    /** Most numbers come as strings. */
    private static Optional<Long> number(JsonNode object, String key) {
        return text(object, key).flatMap(PrintedValues::number).map(Double::longValue);
    }
}
