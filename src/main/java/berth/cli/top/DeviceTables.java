package berth.cli.top;

import berth.device.Metric;
import berth.device.Quantities;
import berth.engine.Survey;
import berth.model.Text;
import berth.view.text.Cell;
import berth.view.text.Column;
import berth.view.text.Graph;
import berth.view.text.Row;
import berth.view.text.Tint;
import berth.view.text.Widths;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** Devices where there is no room for panels: a line for each, or else a line for each model. */
record DeviceTables(Scene scene, Area area) {
    private static final int GAUGE = 10;

    /** From this width on a job's user is named. */
    private static final int WIDE = 110;

    /** About how many columns the figures and the job take. They are fixed, so that the graphs keep their width. */
    private static final int NARROW_WORDS = 62;

    private static final int WIDE_WORDS = 76;

    private static final int LEAST_SPARK = 6;
    private static final int MOST_SPARK = 120;

    /** A full block would touch the line above. */
    private static final double SPARK_TOP = 100 * 8 / 7.0;

    /** How far {@link #from} can scroll. */
    static int furthestScroll(List<Survey.Entry> devices, Area area) {
        return Math.max(0, devices.size() - Math.max(1, area.height() - 1));
    }

    List<Row> draw() {
        if (scene.devices().isEmpty()) {
            return List.of();
        }
        return scene.devices().size() < area.height() ? from(0) : byModel();
    }

    /** A line for each device that fits. */
    List<Row> from(int first) {
        List<Survey.Entry> shown = scene.devices().stream()
                .skip(Math.min(first, furthestScroll(scene.devices(), area)))
                .limit(Math.max(1, area.height() - 1))
                .toList();
        Function<Survey.Entry, String> label = DeviceFacts.labels(scene.devices());
        var columns = new ArrayList<Column<Survey.Entry>>();
        columns.add(Column.left("GPU", device -> new Cell(label.apply(device), Tint.BOLD)));
        // One model for all is named in the totals, and on a narrow screen leaves its room to the graphs.
        boolean named = scene.simulated()
                || area.width() >= WIDE
                || DeviceFacts.soleModel(scene.devices()).isEmpty();
        int models = shown.stream()
                .mapToInt(device -> Widths.of(model(device)))
                .max()
                .orElse(0);
        if (named) {
            columns.add(Column.<Survey.Entry>left("MODEL", device -> Cell.of(model(device)))
                    .clippedTo(10)
                    .droppable(scene.simulated() ? 0 : 3));
        }
        if (!scene.simulated()) {
            int words = area.width() < WIDE ? NARROW_WORDS : WIDE_WORDS;
            columns.addAll(readings(area.width() - words - (named ? Math.min(models, area.width() / 6) : 0)));
        }
        columns.add(Column.<Survey.Entry>left("USED BY", device -> DeviceFacts.use(device, area.width() >= WIDE))
                .clippedTo(Math.min(16, area.width() / 5)));
        return area.table(columns, shown);
    }

    /** The {@code spare} columns go to the history of utilisation, then to that of memory, then to gauges. */
    private List<Column<Survey.Entry>> readings(int spare) {
        boolean still = scene.history().spans().isEmpty();
        boolean gauges = still || spare >= 6 * GAUGE;
        int room = spare - (gauges ? 2 * (GAUGE + 2) : 0);
        boolean twoSparks = !still && room >= 4 * LEAST_SPARK;
        int spark = Math.clamp(twoSparks ? room / 2 - 1 : room, LEAST_SPARK, MOST_SPARK);

        var columns = new ArrayList<Column<Survey.Entry>>();
        columns.add(Column.right("UTIL", device -> DeviceFacts.percent(DeviceFacts.utilisation(device))));
        if (gauges) {
            columns.add(gauge(DeviceFacts::utilisation, DeviceFacts.UTILISATION_TINT)
                    .droppable(5));
        }
        if (!still) {
            columns.add(spark(ReadingHistory.Span::utilisation, spark, DeviceFacts.UTILISATION_TINT));
        }
        columns.add(Column.right("MEMORY", DeviceFacts::memory));
        if (gauges) {
            columns.add(
                    gauge(DeviceFacts::memoryPercent, DeviceFacts.MEMORY_TINT).droppable(6));
        }
        if (twoSparks) {
            columns.add(spark(ReadingHistory.Span::memory, spark, DeviceFacts.MEMORY_TINT));
        }
        columns.add(Column.right("TEMP", DeviceFacts::temperature).droppable(2));
        columns.add(Column.right("POWER", DeviceFacts::power).droppable(4));
        return columns;
    }

    private <T> Column<T> gauge(Function<T, Optional<Double>> percent, Tint tint) {
        return Column.left("", item -> {
            Optional<Double> part = percent.apply(item).map(value -> value / 100);
            Row gauge = area.gauge(part, GAUGE, tint);
            return new Cell(gauge.text(), gauge.cells().getFirst().text().isEmpty() ? Tint.DIM : tint);
        });
    }

    private Column<Survey.Entry> spark(ToDoubleFunction<ReadingHistory.Span> measure, int width, Tint tint) {
        var graph = new Graph(Graph.Ink.BLOCKS.on(area.screen()), width, 1, SPARK_TOP);
        return Column.<Survey.Entry>left("", device -> {
                    double[] values =
                            scene.history().recent(ReadingHistory.Place.of(device), measure, scene.step(), width);
                    return new Cell(graph.draw(values).getFirst(), tint);
                })
                .droppable(1);
    }

    private List<Row> byModel() {
        Map<String, List<Survey.Entry>> groups = scene.devices().stream()
                .collect(Collectors.groupingBy(this::model, LinkedHashMap::new, Collectors.toList()));
        var models = new ArrayList<>(groups.values());
        int fitting = Math.max(1, area.height() - 1);
        if (models.size() > fitting) {
            List<List<Survey.Entry>> rest = models.subList(fitting - 1, models.size());
            List<Survey.Entry> together = rest.stream().flatMap(List::stream).toList();
            rest.clear();
            models.add(together);
        }
        var columns = new ArrayList<Column<List<Survey.Entry>>>();
        columns.add(Column.left("MODEL", this::models).clippedTo(10));
        columns.add(count("GPUS", _ -> true));
        columns.add(count("HELD", DeviceTables::isHeld));
        columns.add(this.<List<Survey.Entry>>gauge(
                        all -> Optional.of(100.0
                                * all.stream().filter(DeviceTables::isHeld).count()
                                / all.size()),
                        DeviceFacts.UTILISATION_TINT)
                .droppable(3));
        columns.add(count("FREE", DeviceFacts::isFree));
        columns.add(count("OUT", device -> DeviceFacts.outage(device).isPresent()));
        if (!scene.simulated()) {
            columns.add(Column.<List<Survey.Entry>>right(
                            "UTIL", all -> DeviceFacts.percent(DeviceFacts.meanUtilisation(all)))
                    .droppable(1));
            columns.add(Column.<List<Survey.Entry>>right(
                            "MEMORY",
                            all -> Cell.of(
                                    DeviceFacts.sum(all, Metric.MEMORY_USED).map(Quantities::bytes)))
                    .droppable(2));
        }
        return area.table(columns, models);
    }

    private String model(Survey.Entry device) {
        return DeviceFacts.model(device, scene.simulated());
    }

    private Cell models(List<Survey.Entry> devices) {
        List<String> models = devices.stream().map(this::model).distinct().toList();
        return Cell.of(models.size() == 1 ? models.getFirst() : Text.count(models.size(), "model"));
    }

    private static Column<List<Survey.Entry>> count(String title, Predicate<Survey.Entry> which) {
        return Column.right(
                title,
                devices -> Cell.of(Long.toString(devices.stream().filter(which).count())));
    }

    private static boolean isHeld(Survey.Entry device) {
        return !device.holders().isEmpty();
    }
}
