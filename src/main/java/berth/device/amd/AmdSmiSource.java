package berth.device.amd;

import berth.device.Metric;
import berth.device.MetricValues;
import berth.device.Reading;
import berth.device.Tool;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads GPUs through amd-smi's JSON. */
final class AmdSmiSource implements Source {
    private final Tool smi;
    private final Map<String, JsonNode> described = new LinkedHashMap<>();

    AmdSmiSource(Tool smi) {
        this.smi = smi;
    }

    @Override
    public String name() {
        return smi.name();
    }

    @Override
    public Listing list() throws Failure {
        for (JsonNode gpu : ask("static")) {
            text(gpu, "/bus/bdf").flatMap(Gpu::busIdOf).ifPresent(busId -> described.putIfAbsent(busId, gpu));
        }
        List<JsonNode> nodes = tryToAsk("list");
        List<JsonNode> links = tryToAsk("topology");
        return new Listing(
                described.values().stream()
                        .flatMap(gpu -> text(gpu, "/driver/version").stream())
                        .findFirst()
                        .orElse(null),
                described.entrySet().stream()
                        .map(gpu -> describe(gpu.getKey(), gpu.getValue(), nodes, links))
                        .toList());
    }

    @Override
    public Map<String, Reading> read(Set<Metric> wanted) throws Failure {
        List<JsonNode> metrics = ask("metric");
        List<JsonNode> processes = tryToAsk("process");
        var readings = new HashMap<String, Reading>();
        described.forEach((busId, gpu) -> about(gpu, metrics).ifPresent(now -> {
            Optional<JsonNode> list = about(gpu, processes)
                    .map(found -> found.path("process_list"))
                    .filter(JsonNode::isArray);
            readings.put(
                    busId,
                    Reading.of(busId, values(now, gpu))
                            .withClientsKnown(list.isPresent())
                            .withClients(list.map(AmdSmiSource::clients).orElse(List.of())));
        }));
        return readings;
    }

    private static Gpu describe(String busId, JsonNode gpu, List<JsonNode> nodes, List<JsonNode> links) {
        return Gpu.of(
                        busId,
                        text(gpu, "/asic/asic_serial").flatMap(Gpu::hexadecimal),
                        text(gpu, "/asic/market_name"),
                        SmiJson.bytes(gpu.at("/vram/size")),
                        text(gpu, "/board/product_serial"),
                        text(gpu, "/vbios/part_number"))
                .withArchitecture(text(gpu, "/asic/target_graphics_version").orElse(null))
                .withNode(about(gpu, nodes)
                        .flatMap(node -> number(node, "/node_id"))
                        .map(Double::intValue)
                        .orElse(null))
                .withXgmiPeers(about(gpu, links).stream()
                        .flatMap(found -> found.path("links").valueStream())
                        .filter(link -> text(link, "/link_type").equals(Optional.of("XGMI")))
                        .filter(link -> number(link, "/num_hops").orElse(1.0) == 1)
                        .flatMap(link -> text(link, "/bdf").flatMap(Gpu::busIdOf).stream())
                        .toList());
    }

    /** Its throttle status is left out: idle cards say "THROTTLED". */
    private static Map<Metric, Double> values(JsonNode now, JsonNode gpu) {
        var values = new MetricValues();
        values.put(Metric.UTILISATION, number(now, "/usage/gfx_activity"));
        values.put(Metric.MEMORY_BANDWIDTH, number(now, "/usage/umc_activity"));
        values.put(Metric.MEDIA_ENGINES, number(now, "/usage/vcn_activity/0", "/usage/mm_activity"));
        values.put(Metric.MEMORY_TOTAL, SmiJson.bytes(now.at("/mem_usage/total_vram")));
        values.put(Metric.MEMORY_USED, SmiJson.bytes(now.at("/mem_usage/used_vram")));
        values.put(Metric.POWER, number(now, "/power/socket_power", "/power/average_socket_power"));
        values.put(Metric.ENERGY, number(now, "/energy/total_energy_consumption"));
        values.put(Metric.FREQUENCY, number(now, "/clock/gfx_0/clk"));
        values.put(Metric.MEDIA_FREQUENCY, number(now, "/clock/vclk_0/clk"));
        String sensor = number(now, "/temperature/edge").isPresent() ? "edge" : "hotspot";
        values.put(Metric.TEMPERATURE, number(now, "/temperature/" + sensor));
        values.put(Metric.MEMORY_TEMPERATURE, number(now, "/temperature/mem"));
        values.put(Metric.PCIE_WIDTH, number(now, "/pcie/width"));
        values.put(Metric.MEMORY_ERRORS_CORRECTED, number(now, "/ecc_blocks/UMC/correctable_count"));
        values.put(Metric.MEMORY_ERRORS_UNCORRECTED, number(now, "/ecc_blocks/UMC/uncorrectable_count"));
        values.put(Metric.CACHE_ERRORS_CORRECTED, number(now, "/ecc/cache_correctable_count"));
        values.put(Metric.CACHE_ERRORS_UNCORRECTED, number(now, "/ecc/cache_uncorrectable_count"));
        if (!values.map().isEmpty()) {
            values.put(Metric.POWER_CAP, number(gpu, "/limit/socket_power"));
            values.put(Metric.TEMPERATURE_LIMIT, number(gpu, "/limit/slowdown_" + sensor + "_temperature"));
            values.put(Metric.PCIE_FULL_WIDTH, number(gpu, "/bus/max_pcie_width"));
        }
        return values.map();
    }

    /** An idle GPU has one entry, which is a sentence. */
    private static List<Reading.Client> clients(JsonNode list) {
        var clients = new ArrayList<Reading.Client>();
        for (JsonNode entry : list) {
            Long bytes = SmiJson.bytes(entry.at("/process_info/memory_usage/vram_mem"))
                    .map(Double::longValue)
                    .orElse(null);
            number(entry, "/process_info/pid")
                    .ifPresent(pid -> clients.add(new Reading.Client(pid.longValue(), bytes, List.of())));
        }
        return clients;
    }

    /** Newer releases wrap the list of GPUs in an object. */
    private List<JsonNode> ask(String command) throws Failure {
        JsonNode answer = SmiJson.run(smi, command, "--json");
        return (answer.isObject() ? answer.path("gpu_data") : answer)
                .valueStream()
                .toList();
    }

    private List<JsonNode> tryToAsk(String command) {
        try {
            return ask(command);
        } catch (Failure unsupported) {
            return List.of();
        }
    }

    private static Optional<JsonNode> about(JsonNode gpu, List<JsonNode> answers) {
        return answers.stream()
                .filter(answer -> answer.path("gpu").equals(gpu.path("gpu")))
                .findFirst();
    }

    private static Optional<String> text(JsonNode node, String pointer) {
        return SmiJson.text(node.at(pointer));
    }

    /** The first that is there, since releases and models differ. */
    private static Optional<Double> number(JsonNode node, String... pointers) {
        return Stream.of(pointers)
                .flatMap(pointer -> SmiJson.number(node.at(pointer)).stream())
                .findFirst();
    }
}
