package berth.cli.top;

import berth.engine.Survey;
import berth.usage.GpuUse;
import berth.usage.JobUse;
import berth.usage.Measure;
import berth.usage.Series;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each device's recent readings. */
record ReadingHistory(Map<Place, List<Span>> spans) {
    /** Some makers' ids are unique only on one node. */
    record Place(String node, String device) {
        static Place of(Survey.Entry device) {
            return new Place(device.node(), device.card().id());
        }
    }

    static final ReadingHistory EMPTY = new ReadingHistory(Map.of());

    /** Two hours at the usual interval. */
    private static final int MOST_SPANS = 7200;

    /** What held for a stretch of time, in percent. NaN is unknown. */
    record Span(long fromMillis, long toMillis, double utilisation, double memory) {}

    private record Slot(Duration offset, Duration length) {}

    /**
     * With the survey's readings, and without the devices that have gone. A reading stands for the time since the one
     * before, unless that is so long ago that some must have been missed.
     */
    ReadingHistory with(Survey survey, Duration interval) {
        long now = survey.taken().toEpochMilli();
        long longest = 2 * interval.toMillis() + 2000;
        var next = new HashMap<Place, List<Span>>();
        for (Survey.Entry device : survey.simulated() ? List.<Survey.Entry>of() : survey.devices()) {
            List<Span> known = of(Place.of(device));
            var all = new ArrayList<>(known.subList(Math.max(0, known.size() + 1 - MOST_SPANS), known.size()));
            // The clock may have been set back.
            all.removeIf(span -> span.toMillis > now);
            long last = all.isEmpty() ? 0 : all.getLast().toMillis;
            if (now > last) {
                all.add(new Span(
                        now - last > longest ? now - interval.toMillis() : last,
                        now,
                        DeviceFacts.utilisation(device).orElse(Double.NaN),
                        DeviceFacts.memoryPercent(device).orElse(Double.NaN)));
            }
            next.put(Place.of(device), all);
        }
        return new ReadingHistory(next);
    }

    /** With a running job's stored readings. Those of a shared device tell of one job only, and are left out. */
    ReadingHistory withStored(JobUse run) {
        ReadingHistory history = this;
        for (GpuUse gpu : run.gpus()) {
            history = gpu.shared()
                    ? history
                    : history.withEarlier(new Place(gpu.node(), gpu.device().id()), spans(gpu, run.started()));
        }
        return history;
    }

    private static List<Span> spans(GpuUse gpu, Instant started) {
        var utilisation = means(gpu.gauges().utilisation());
        var memory = means(gpu.gauges().memory());
        double bytesInPercent = gpu.memoryTotalBytes() == null ? Double.NaN : gpu.memoryTotalBytes() / 100.0;
        long start = started.toEpochMilli();
        return Stream.concat(utilisation.keySet().stream(), memory.keySet().stream())
                .distinct()
                .sorted(Comparator.comparing(Slot::offset))
                .map(slot -> new Span(
                        start + slot.offset.toMillis(),
                        start + slot.offset.plus(slot.length).toMillis(),
                        utilisation.getOrDefault(slot, Double.NaN),
                        memory.getOrDefault(slot, Double.NaN) / bytesInPercent))
                .toList();
    }

    private static Map<Slot, Double> means(@Nullable Measure measure) {
        Series series = measure == null ? null : measure.series();
        return series == null
                ? Map.of()
                : series.points().stream()
                        .collect(Collectors.toMap(
                                point -> new Slot(series.offsetOf(point), series.step()), Series.Point::mean));
    }

    /** Takes only what is older than all that it has of the device. */
    private ReadingHistory withEarlier(Place device, List<Span> stored) {
        List<Span> known = of(device);
        long first = known.isEmpty() ? Long.MAX_VALUE : known.getFirst().fromMillis;
        var all = new ArrayList<>(
                stored.stream().filter(span -> span.fromMillis < first).toList());
        if (!all.isEmpty() && !known.isEmpty()) {
            // The stored ones lag by up to a span, which is no gap in the readings.
            Span last = all.removeLast();
            long end = Math.min(first, 2 * last.toMillis - last.fromMillis);
            all.add(new Span(last.fromMillis, end, last.utilisation, last.memory));
        }
        all.addAll(known);
        var next = new HashMap<>(spans);
        next.put(device, all);
        return new ReadingHistory(next);
    }

    /** The peak in each of the latest steps, oldest first. Steps are fixed in time, so that a graph only slides. */
    double[] recent(Place device, ToDoubleFunction<Span> measure, Duration step, int count) {
        double[] values = new double[count];
        Arrays.fill(values, Double.NaN);
        List<Span> known = of(device);
        long millis = step.toMillis();
        long first = known.isEmpty() ? 0 : (known.getLast().toMillis - 1) / millis - count + 1;
        for (Span span : known.reversed()) {
            long to = (span.toMillis - 1) / millis - first;
            if (to < 0) {
                break;
            }
            double value = measure.applyAsDouble(span);
            long from = Math.min(to, Math.max(0, (span.fromMillis - 1) / millis + 1 - first));
            for (int i = (int) from; i <= to && i < count; i++) {
                if (Double.isNaN(values[i]) || value > values[i]) {
                    values[i] = value;
                }
            }
        }
        return values;
    }

    private List<Span> of(Place device) {
        return spans.getOrDefault(device, List.of());
    }
}
