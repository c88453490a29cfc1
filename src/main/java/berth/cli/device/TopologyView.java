package berth.cli.device;

import berth.cli.device.Route.End;
import berth.device.Card;
import berth.engine.Survey;
import berth.engine.Survey.Entry;
import berth.model.Text;
import berth.view.device.DeviceWords;
import berth.view.text.Cell;
import berth.view.text.Column;
import berth.view.text.Screen;
import berth.view.text.Table;
import berth.view.text.Tint;
import berth.view.text.Widths;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** For each node, a matrix of the routes between its devices. A card whose tiles have links has a row for each tile. */
record TopologyView(ChosenDevices chosen) implements View {
    record Document(Instant taken, boolean simulated, List<Item> devices, List<String> notes) {}

    record Item(
            String node,
            int index,
            String id,
            @Nullable Integer tile,
            @Nullable Integer numaNode,
            List<Integer> cpus,
            List<Peer> peers) {}

    /** {@code route} is null if it is not known. */
    record Peer(
            int index,
            String id,
            @Nullable Integer tile,
            @Nullable String route,
            @Nullable Integer width) {}

    @Override
    public String text(Screen screen) {
        var parts = new StringJoiner("\n");
        var seen = EnumSet.noneOf(Route.Kind.class);
        endsByNode().forEach((node, ends) -> {
            String title = chosen.simulated() ? "simulated node " + node : "node " + node;
            parts.add((chosen.simulated() || chosen.severalNodes() ? DeviceWords.lines(Stream.of(title)) : "")
                    + matrix(ends).render(ends, screen));
            ends.forEach(
                    from -> ends.forEach(to -> seen.add(Route.between(from, to).kind())));
        });
        return parts.add(DeviceWords.lines(
                        seen.stream().map(kind -> Widths.alignLeft(kind.sign(), 6) + kind.meaning())))
                .toString();
    }

    @Override
    public Document json() {
        var items = new ArrayList<Item>();
        endsByNode().forEach((node, ends) -> ends.forEach(end -> items.add(item(node, end, ends))));
        Survey survey = chosen.survey();
        return new Document(survey.taken(), survey.simulated(), items, survey.notes());
    }

    private Map<String, List<End>> endsByNode() {
        var ends = new LinkedHashMap<String, List<End>>();
        for (Entry entry : chosen.devices()) {
            ends.computeIfAbsent(entry.node(), _ -> new ArrayList<>()).addAll(ends(entry.card()));
        }
        return ends;
    }

    private static List<End> ends(Card card) {
        int tiles = card.device().tiles();
        if (tiles == 1 || card.links().stream().allMatch(link -> link.tile() == null)) {
            return List.of(new End(card, null));
        }
        return IntStream.range(0, tiles).mapToObj(tile -> new End(card, tile)).toList();
    }

    private static Table<End> matrix(List<End> ends) {
        var columns = new ArrayList<Column<End>>();
        columns.add(Column.left("DEV", end -> Cell.of(label(end))));
        ends.forEach(to -> columns.add(Column.left(label(to), from -> cell(Route.between(from, to)))));
        columns.add(Column.left(
                "NUMA",
                end -> Cell.of(
                        Optional.ofNullable(end.card().locality().numaNode()).map(String::valueOf))));
        columns.add(Column.left("CPUS", end -> Cell.of(DeviceWords.cpus(end.card()))));
        return new Table<>(columns);
    }

    /** "1", or "1.0" for a tile, as in ZE_AFFINITY_MASK. */
    private static String label(End end) {
        return end.card().device().index() + (end.tile() == null ? "" : "." + end.tile());
    }

    private static Cell cell(Route route) {
        Tint tint = switch (route.kind()) {
            case SELF, UNKNOWN -> Tint.DIM;
            case SAME_CARD, NVLINK, XELINK, XELINK_INDIRECT, XGMI, ROCE -> Tint.GREEN;
            case PCIE_SWITCH, PCIE_SWITCHES, PCIE_HOST_BRIDGE, NUMA_NODE, SYSTEM -> Tint.PLAIN;
        };
        return new Cell(route.sign(), tint);
    }

    private static Item item(String node, End end, List<End> ends) {
        Card card = end.card();
        return new Item(
                node,
                card.device().index(),
                card.id(),
                end.tile(),
                card.locality().numaNode(),
                card.locality().cpus(),
                ends.stream()
                        .filter(other -> !other.equals(end))
                        .map(other -> peer(other, Route.between(end, other)))
                        .toList());
    }

    private static Peer peer(End end, Route route) {
        String kind = route.kind() == Route.Kind.UNKNOWN ? null : Text.word(route.kind());
        return new Peer(end.card().device().index(), end.card().id(), end.tile(), kind, route.width());
    }
}
