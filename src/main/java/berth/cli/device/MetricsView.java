package berth.cli.device;

import static java.util.stream.Collectors.joining;

import berth.view.device.Gauge;
import berth.view.text.Cell;
import berth.view.text.Column;
import berth.view.text.Screen;
import berth.view.text.Table;
import java.util.List;

/** The metrics that {@code dump} knows. */
record MetricsView() implements View {
    record Document(List<Item> metrics) {}

    record Item(String name, String column, List<Integer> xpumcliNumbers) {}

    @Override
    public String text(Screen screen) {
        return new Table<Item>(List.of(
                        Column.left("NAME", item -> Cell.of(item.name())),
                        Column.left("XPUMCLI", MetricsView::numbers),
                        Column.left("COLUMN", item -> Cell.of(item.column()))))
                .render(json().metrics(), screen);
    }

    @Override
    public Document json() {
        return new Document(Gauge.ALL.stream()
                .map(gauge -> new Item(gauge.name(), gauge.key(), gauge.xpumcliNumbers()))
                .toList());
    }

    private static Cell numbers(Item item) {
        return item.xpumcliNumbers().isEmpty()
                ? Cell.MISSING
                : Cell.of(item.xpumcliNumbers().stream().map(String::valueOf).collect(joining(",")));
    }
}
