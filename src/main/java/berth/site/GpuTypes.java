package berth.site;

import berth.model.Device;
import berth.model.Features;
import berth.site.toml.Section;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The [[gpu_types]] tables, which say what the simulated GPUs of a type are like. */
final class GpuTypes {
    private static final int MOST_TYPES = 1000;
    private static final int MOST_TILES = 4;
    private static final int LONGEST_MODEL = 64;

    private final Map<String, Section> tables = new LinkedHashMap<>();
    private final Set<String> used = new HashSet<>();

    GpuTypes(Section top) {
        top.named("gpu_types", MOST_TYPES, Map::entry)
                .forEach(table -> tables.put(
                        table.getValue().toLowerCase(Locale.ROOT),
                        table.getKey()
                                .allowing("name", "model", "vendor", "memory", "capability", "tiles", "features")));
    }

    /** Each maker's devices are numbered apart, as their runtimes number them. */
    List<Device> describe(List<Device> plain) {
        var counts = new EnumMap<Device.Maker, Integer>(Device.Maker.class);
        return plain.stream()
                .map(this::describe)
                .map(device -> device.withNumber(counts.merge(device.maker(), 1, Integer::sum) - 1))
                .toList();
    }

    Map<String, String> models() {
        var models = new HashMap<String, String>();
        tables.forEach((type, table) -> table.line("model", LONGEST_MODEL).ifPresent(model -> models.put(type, model)));
        return models;
    }

    void requireAllUsed() {
        tables.forEach((name, table) -> {
            if (!used.contains(name)) {
                throw table.problem("name", "is " + name + ", but no [[nodes]] table has GPUs of that type");
            }
        });
    }

    private Device describe(Device device) {
        Section table = tables.get(device.type());
        if (table == null) {
            return device;
        }
        used.add(device.type());
        return device.with()
                .maker(table.choice("vendor", Device.Maker.values()).orElse(device.maker()))
                .memory(table.memory("memory").orElse(null))
                .capability(table.parsed(
                                "capability",
                                Features::parseCapability,
                                "a compute capability in quotes, such as \"8.0\"")
                        .orElse(null))
                .tiles(table.number("tiles", 1, MOST_TILES).orElse(1))
                .features(NodeTables.features(table))
                .build();
    }
}
