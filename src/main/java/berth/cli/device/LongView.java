package berth.cli.device;

import static java.util.stream.Collectors.joining;

import berth.device.Card;
import berth.device.Metric;
import berth.device.Quantities;
import berth.device.Reading;
import berth.engine.Survey.Entry;
import berth.engine.Survey.Holder;
import berth.model.Device;
import berth.model.Features;
import berth.model.Text;
import berth.view.device.DeviceState;
import berth.view.device.DeviceWords;
import berth.view.device.DevicesJson;
import berth.view.text.Cell;
import berth.view.text.Column;
import berth.view.text.Screen;
import berth.view.text.Table;
import berth.view.text.Tint;
import berth.view.text.Widths;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that is known of each device. What is not known has no line. */
record LongView(ChosenDevices chosen, ZoneId zone) implements View {
    private record Fact(String name, String value) {}

    @Override
    public String text(Screen screen) {
        return chosen.devices().stream().map(entry -> describe(entry, screen)).collect(joining("\n"));
    }

    @Override
    public Object json() {
        return DevicesJson.of(chosen.survey(), chosen.devices());
    }

    private String describe(Entry entry, Screen screen) {
        List<Fact> facts = Stream.of(identity(entry), use(entry), properties(entry.card()), readings(entry.reading()))
                .flatMap(Function.identity())
                .distinct()
                .toList();
        int width =
                facts.stream().mapToInt(fact -> Widths.of(fact.name())).max().orElseThrow();
        String title = chosen.subject(List.of(entry)) + ": " + entry.card().model();
        return screen.paint(new Cell(title, Tint.BOLD)) + "\n"
                + DeviceWords.lines(
                        facts.stream().map(fact -> "  " + Widths.alignLeft(fact.name(), width) + "  " + fact.value()))
                + tiles(entry.reading().tiles(), screen).indent(2);
    }

    private static Stream<Fact> identity(Entry entry) {
        Card card = entry.card();
        Device device = card.device();
        return Stream.of(
                        fact("Id", card.id()),
                        fact("Instance of", card.parent()),
                        fact("Node", entry.node()),
                        fact("Maker", DeviceWords.maker(device.maker())),
                        fact("Type", device.type()),
                        fact("Features", String.join(",", Features.of(List.of(device)))),
                        fact("Compute capability", DevicesJson.capability(device)),
                        fact(
                                device.maker() == Device.Maker.GAUDI ? "Module id" : "Runtime's number",
                                DevicesJson.runtimeNumber(device)),
                        fact("Tiles", device.tiles() > 1 ? device.tiles() : null),
                        fact("Memory", memory(card)),
                        fact("Bus id", card.busId()),
                        fact("NUMA node", card.locality().numaNode()),
                        fact("Nearest CPUs", DeviceWords.cpus(card).orElse(null)),
                        fact("Device files", String.join(" ", card.files())),
                        fact("Driver", card.driver()),
                        fact("Read through", card.source()))
                .flatMap(Optional::stream);
    }

    private static @Nullable String memory(Card card) {
        if (card.sharesHostMemory()) {
            return "shared with the host";
        }
        Long bytes = DevicesJson.memoryBytes(card);
        return bytes == null ? null : Quantities.bytes(bytes);
    }

    private Stream<Fact> use(Entry entry) {
        return Stream.of(
                        Stream.of(new Fact("State", Text.word(DeviceState.of(entry)))),
                        entry.outages().stream()
                                .map(outage -> new Fact("Out of service", DeviceWords.outage(outage, zone))),
                        entry.holders().stream().map(holder -> new Fact("Job", job(holder))))
                .flatMap(Function.identity());
    }

    private static String job(Holder holder) {
        return "%s (%s) of %s".formatted(holder.job(), holder.name(), holder.user())
                + (holder.shards() > 0 ? ", with " + Text.count(holder.shards(), "shard") : "");
    }

    private static Stream<Fact> properties(Card card) {
        return card.properties().entrySet().stream().map(property -> new Fact(property.getKey(), property.getValue()));
    }

    private static Stream<Fact> readings(Reading reading) {
        return Stream.of(Metric.values())
                .flatMap(metric -> reading.value(metric).stream()
                        .map(value -> new Fact(title(metric), Quantities.of(metric, value))));
    }

    private static String tiles(List<Map<Metric, Double>> tiles, Screen screen) {
        List<Metric> measured = Stream.of(Metric.values())
                .filter(metric -> tiles.stream().anyMatch(tile -> tile.containsKey(metric)))
                .toList();
        if (measured.isEmpty()) {
            return "";
        }
        var columns = new ArrayList<Column<Metric>>();
        columns.add(Column.left("BY TILE", metric -> Cell.of(title(metric))));
        for (Map<Metric, Double> tile : tiles) {
            columns.add(Column.right("TILE " + (columns.size() - 1), metric -> DeviceCells.value(tile, metric)));
        }
        return new Table<>(columns).render(measured, screen);
    }

    private static String title(Metric metric) {
        return capitalised(Text.word(metric)
                .replace("pcie_", "PCIe ")
                .replace("eu_", "EU ")
                .replace("three_d", "3D")
                .replace('_', ' '));
    }

    private static String capitalised(String words) {
        return words.substring(0, 1).toUpperCase(Locale.ROOT) + words.substring(1);
    }

    private static Optional<Fact> fact(String name, @Nullable Object value) {
        return Optional.ofNullable(value)
                .map(Object::toString)
                .filter(text -> !text.isEmpty())
                .map(text -> new Fact(name, text));
    }
}
