package berth.view.device;

import berth.device.Card;
import berth.engine.Survey;
import berth.engine.Survey.Entry;
import berth.model.Device;
import berth.model.Features;
import berth.model.Memory;
import berth.model.Text;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What {@code berth device list --json} prints. */
public record DevicesJson(Instant taken, boolean simulated, List<Item> devices, List<String> notes) {
    public record Item(
            String node,
            int index,
            String id,
            @Nullable String parentId,
            String maker,
            String model,
            @Nullable String type,
            List<String> features,
            @Nullable String computeCapability,
            @Nullable Integer runtimeNumber,
            @Nullable Long memoryBytes,
            boolean sharesHostMemory,
            @Nullable String busId,
            @Nullable Integer numaNode,
            List<Integer> cpus,
            List<String> deviceFiles,
            @Nullable String driver,
            String source,
            Map<String, String> properties,
            String state,
            List<Absence> outages,
            List<Holding> jobs,
            Map<String, @Nullable Object> readings,
            List<Tile> tiles) {}

    public record Absence(String cause, String reason, Instant since) {}

    /** {@code shards} is null for the whole device. */
    public record Holding(
            String job, String name, String user, @Nullable Integer shards) {}

    public record Tile(int tile, Map<String, @Nullable Object> readings) {}

    public static DevicesJson of(Survey survey) {
        return of(survey, survey.devices());
    }

    public static DevicesJson of(Survey survey, List<Entry> chosen) {
        List<Item> items = chosen.stream().map(DevicesJson::item).toList();
        return new DevicesJson(survey.taken(), survey.simulated(), items, survey.notes());
    }

    /** "8.6". */
    public static @Nullable String capability(Device device) {
        Integer capability = device.capability();
        return capability == null ? null : Features.capability(capability);
    }

    public static @Nullable Integer runtimeNumber(Device device) {
        return device.number() < 0 ? null : device.number();
    }

    public static @Nullable Long memoryBytes(Card card) {
        Memory memory = card.device().memory();
        return memory == null ? null : memory.bytes();
    }

    private static Item item(Entry entry) {
        Card card = entry.card();
        Device device = card.device();
        return new Item(
                entry.node(),
                device.index(),
                card.id(),
                card.parent(),
                Text.word(device.maker()),
                card.model(),
                device.type(),
                Features.of(List.of(device)),
                capability(device),
                runtimeNumber(device),
                memoryBytes(card),
                card.sharesHostMemory(),
                card.busId(),
                card.locality().numaNode(),
                card.locality().cpus(),
                card.files(),
                card.driver(),
                card.source(),
                card.properties(),
                Text.word(DeviceState.of(entry)),
                entry.outages().stream()
                        .map(outage -> new Absence(Text.word(outage.cause()), outage.reason(), outage.since()))
                        .toList(),
                entry.holders().stream()
                        .map(it -> new Holding(it.job(), it.name(), it.user(), it.shards() > 0 ? it.shards() : null))
                        .toList(),
                Gauge.read(Gauge.ALL, entry.reading().values()),
                IntStream.range(0, device.tiles() > 1 ? device.tiles() : 0)
                        .mapToObj(tile -> new Tile(tile, Gauge.read(Gauge.ALL, Gauge.ofTile(entry, tile))))
                        .toList());
    }
}
