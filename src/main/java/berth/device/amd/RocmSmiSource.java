package berth.device.amd;

import berth.device.Metric;
import berth.device.MetricValues;
import berth.device.PrintedValues;
import berth.device.Reading;
import berth.device.Tool;
import berth.model.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Reads GPUs through rocm-smi's JSON, whose keys are sentences that vary between releases. */
record RocmSmiSource(Tool smi) implements Source {
    private static final String IDENTITY =
            "--showuniqueid --showproductname --showserial --showvbios --showdriverversion --showtopotype";
    private static final String READINGS = "--showuse --showmemuse --showpower --showmaxpower --showtemp --showclocks";
    private static final String TOTAL_MEMORY = "VRAM Total Memory \\(B\\)";

    /** The index is that of "card3". */
    private record Section(String index, String busId, JsonNode facts) {}

    @Override
    public String name() {
        return smi.name();
    }

    @Override
    public Listing list() throws Failure {
        JsonNode answer = ask(IDENTITY);
        JsonNode system = answer.path("system");
        List<Section> cards = cards(answer);
        return new Listing(
                text(system, "Driver version").orElse(null),
                cards.stream().map(card -> describe(card, cards, system)).toList());
    }

    @Override
    public Map<String, Reading> read(Set<Metric> wanted) throws Failure {
        var readings = new HashMap<String, Reading>();
        cards(ask(READINGS))
                .forEach(card -> readings.putIfAbsent(card.busId, Reading.of(card.busId, values(card.facts))));
        return readings;
    }

    private static Gpu describe(Section card, List<Section> all, JsonNode system) {
        JsonNode facts = card.facts;
        return Gpu.of(
                        card.busId,
                        text(facts, "Unique ID").flatMap(Gpu::hexadecimal),
                        text(facts, "Card series"),
                        number(facts, TOTAL_MEMORY),
                        text(facts, "Serial Number"),
                        text(facts, "VBIOS version"))
                .withArchitecture(text(facts, "GFX Version").orElse(null))
                .withNode(number(facts, "Node ID").map(Double::intValue).orElse(null))
                .withXgmiPeers(all.stream()
                        .filter(peer -> isLinked(card, peer, system))
                        .map(Section::busId)
                        .toList());
    }

    private static boolean isLinked(Section one, Section other, JsonNode system) {
        String pair = "(%s and %s|%s and %s)".formatted(one.index, other.index, other.index, one.index);
        return text(system, ".*Link type between DRM devices " + pair).equals(Optional.of("XGMI"));
    }

    private static Map<Metric, Double> values(JsonNode facts) {
        var values = new MetricValues();
        values.put(Metric.UTILISATION, number(facts, "GPU use \\(%\\)"));
        values.put(Metric.MEMORY_BANDWIDTH, number(facts, "GPU (memory use|Memory Read/Write Activity) \\(%\\)"));
        values.put(Metric.MEMORY_TOTAL, number(facts, TOTAL_MEMORY));
        values.put(Metric.MEMORY_USED, number(facts, "VRAM Total Used Memory \\(B\\)"));
        values.put(Metric.POWER, number(facts, "(Average|Current Socket) Graphics Package Power \\(W\\)"));
        values.put(Metric.POWER_CAP, number(facts, "Max Graphics Package Power \\(W\\)"));
        values.put(Metric.TEMPERATURE, temperature(facts, "edge").or(() -> temperature(facts, "junction")));
        values.put(Metric.MEMORY_TEMPERATURE, temperature(facts, "memory"));
        values.put(
                Metric.FREQUENCY,
                text(facts, "sclk clock speed:").flatMap(speed -> PrintedValues.number(speed.replaceAll("[()]", ""))));
        values.put(
                Metric.PCIE_WIDTH,
                text(facts, "pcie clock level")
                        .flatMap(level -> PrintedValues.number(level.replaceAll(".* x|\\)", ""))));
        return values.map();
    }

    private JsonNode ask(String options) throws Failure {
        return SmiJson.run(
                smi,
                Text.split(options + " --showbus --showmeminfo vram --json", ' ')
                        .toArray(String[]::new));
    }

    private static List<Section> cards(JsonNode answer) {
        return answer.properties().stream()
                .filter(entry -> entry.getKey().matches("card\\d+"))
                .flatMap(entry -> text(entry.getValue(), "PCI Bus")
                        .flatMap(Gpu::busIdOf)
                        .map(busId -> new Section(entry.getKey().substring("card".length()), busId, entry.getValue()))
                        .stream())
                .toList();
    }

    private static Optional<Double> temperature(JsonNode facts, String sensor) {
        return number(facts, "Temperature \\(Sensor " + sensor + "\\) \\(C\\)");
    }

    private static Optional<Double> number(JsonNode facts, String key) {
        return text(facts, key).flatMap(PrintedValues::number);
    }

    private static Optional<String> text(JsonNode facts, String keyPattern) {
        Pattern key = Pattern.compile(keyPattern, Pattern.CASE_INSENSITIVE);
        return facts.properties().stream()
                .filter(entry -> key.matcher(entry.getKey()).matches())
                .flatMap(entry -> SmiJson.text(entry.getValue()).stream())
                .findFirst();
    }
}
