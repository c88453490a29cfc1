package berth.cli.top;

import berth.device.Quantities;
import berth.engine.Survey;
import berth.view.text.Cell;
import berth.view.text.Graph;
import berth.view.text.Row;
import berth.view.text.Tint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A panel for each device: who is on it, two gauges, and under each gauge its history. */
record DevicePanels(Scene scene, Area area) {
    /** Two fit in 80 columns. */
    private static final int LEAST_WIDTH = 38;

    private static final int FAIR_WIDTH = 58;
    private static final int AMPLE_WIDTH = 72;
    private static final int GUTTER = 4;
    private static final int LEAST_GAUGE = 4;
    private static final int LEAST_GRAPH = 2;
    private static final int AMPLE_GRAPH = 4;
    private static final int MOST_GRAPH = 20;

    /** A title and the gauges. */
    private static final int TEXT_ROWS = 2;

    /** Empty if they do not fit, or would have nothing to draw. */
    Optional<List<Row>> draw() {
        List<Survey.Entry> devices = scene.devices();
        if (devices.isEmpty() || scene.simulated()) {
            return Optional.empty();
        }
        int most = Math.clamp((area.width() + GUTTER) / (LEAST_WIDTH + GUTTER), 1, devices.size());
        int wanted = Math.min(AMPLE_GRAPH, graphHeight(most));
        int across = IntStream.rangeClosed(1, most)
                .filter(count -> graphHeight(count) >= wanted)
                .findFirst()
                .orElse(most);
        return graphHeight(across) < LEAST_GRAPH ? Optional.empty() : Optional.of(grid(devices, across));
    }

    private int graphHeight(int across) {
        int down = Math.ceilDiv(scene.devices().size(), across);
        return Math.min(MOST_GRAPH, area.height() / down - 1 - TEXT_ROWS);
    }

    private List<Row> grid(List<Survey.Entry> devices, int across) {
        Area each =
                area.withWidth((area.width() + GUTTER) / across - GUTTER).withHeight(TEXT_ROWS + graphHeight(across));
        var rows = new ArrayList<Row>();
        for (int first = 0; first < devices.size(); first += across) {
            if (first > 0) {
                rows.add(Row.BLANK);
            }
            rows.addAll(sideBySide(
                    devices.subList(first, Math.min(first + across, devices.size())).stream()
                            .map(device -> panel(device, each))
                            .toList(),
                    each.width() + GUTTER));
        }
        Row axes = sideBySide(
                        List.of(axis(left(each)), axis(right(each))), left(each).width() + 2)
                .getFirst();
        rows.addAll(sideBySide(Collections.nCopies(across, List.of(axes)), each.width() + GUTTER));
        return rows;
    }

    /** Utilisation has more to tell than memory, and gets more of a wide panel. */
    private static Area left(Area panel) {
        int both = panel.width() - 2;
        return panel.withWidth(panel.width() < AMPLE_WIDTH ? both / 2 : both * 3 / 5)
                .withHeight(panel.height() - 1);
    }

    private static Area right(Area panel) {
        return left(panel).withWidth(panel.width() - 2 - left(panel).width());
    }

    private List<Row> panel(Survey.Entry device, Area panel) {
        List<Row> utilisation = meter(
                Row.of("GPU ", Tint.DIM).and(Row.of(DeviceFacts.percent(DeviceFacts.utilisation(device)))),
                DeviceFacts.utilisation(device),
                history(device, ReadingHistory.Span::utilisation, left(panel)),
                DeviceFacts.UTILISATION_TINT,
                left(panel));
        List<Row> memory = meter(
                Row.of("MEM ", Tint.DIM).and(Row.of(DeviceFacts.memory(device))),
                DeviceFacts.memoryPercent(device),
                history(device, ReadingHistory.Span::memory, right(panel)),
                DeviceFacts.MEMORY_TINT,
                right(panel));
        var rows = new ArrayList<>(List.of(title(device, panel)));
        rows.addAll(sideBySide(List.of(utilisation, memory), left(panel).width() + 2));
        return rows;
    }

    private List<Row> axis(Area half) {
        Duration shown = scene.step().multipliedBy(graph(half).capacity());
        return List.of(Row.of(Quantities.briefDuration(shown) + " ago", Tint.DIM)
                .endingIn(Row.of("now", Tint.DIM), half.screen()));
    }

    /** The model gives way to the job. A narrow panel has the power instead if the totals name the model. */
    private Row title(Survey.Entry device, Area panel) {
        boolean narrow = panel.width() < FAIR_WIDTH;
        boolean named = !narrow || DeviceFacts.soleModel(scene.devices()).isEmpty();
        Row vitals = Row.of(DeviceFacts.temperature(device));
        if (!narrow || !named) {
            vitals = vitals.and(Row.of(Cell.of("  "), DeviceFacts.power(device)));
        }
        Row label = Row.of(DeviceFacts.labels(scene.devices()).apply(device) + " ", Tint.BOLD);
        Row use = Row.of(Cell.of(named ? "  " : " "), DeviceFacts.use(device, panel.width() >= AMPLE_WIDTH));
        int spare = panel.width() - label.width() - use.width() - vitals.width() - 2;
        Row model = Row.of(named ? DeviceFacts.model(device, false) : "", Tint.BOLD)
                .clippedTo(panel.withWidth(Math.max(spare, panel.width() / 4)).screen());
        return label.and(model).and(use).endingIn(vitals, panel.screen());
    }

    private static List<Row> meter(Row label, Optional<Double> percent, List<String> graph, Tint tint, Area half) {
        int room = half.width() - label.width() - 1;
        Row gauge = half.gauge(percent.map(value -> value / 100), room < LEAST_GAUGE ? 0 : room, tint);
        return half.filledWith(Stream.concat(
                        Stream.of(label.and(" ", Tint.PLAIN).and(gauge)),
                        graph.stream().map(line -> Row.of(line, tint)))
                .toList());
    }

    private List<String> history(Survey.Entry device, ToDoubleFunction<ReadingHistory.Span> measure, Area half) {
        Graph graph = graph(half);
        return graph.draw(
                scene.history().recent(ReadingHistory.Place.of(device), measure, scene.step(), graph.capacity()));
    }

    private static Graph graph(Area half) {
        return new Graph(Graph.Ink.BRAILLE.on(half.screen()), half.width(), half.height() - 1, 100);
    }

    /** Blocks of one height, each starting {@code pitch} columns after the last. */
    private static List<Row> sideBySide(List<List<Row>> blocks, int pitch) {
        var rows = new ArrayList<Row>();
        for (int line = 0; line < blocks.getFirst().size(); line++) {
            Row row = Row.BLANK;
            for (int block = 0; block < blocks.size(); block++) {
                row = row.paddedTo(block * pitch).and(blocks.get(block).get(line));
            }
            rows.add(row);
        }
        return rows;
    }
}
