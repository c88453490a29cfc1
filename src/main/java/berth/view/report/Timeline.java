package berth.view.report;

import berth.usage.JobUse;
import berth.usage.Measure;
import berth.usage.Series;
import berth.usage.Totals;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** How many GPUs and CPUs some runs held at each moment, from the first one's start to the last one's end. */
final class Timeline {
    private static final int SLOTS = 360;

    /** What is taken or, if negative, given back at one moment. */
    private record Shift(double gpus, double cpus) {
        Shift plus(Shift other) {
            return new Shift(gpus + other.gpus, cpus + other.cpus);
        }
    }

    private final NavigableMap<Long, Shift> shifts = new TreeMap<>();

    void add(JobUse job) {
        long start = job.started().toEpochMilli();
        double gpus = Totals.gpus(job);
        shifts.merge(start, new Shift(gpus, job.grant().cpus()), Shift::plus);
        shifts.merge(
                start + job.elapsed().toMillis(), new Shift(-gpus, -job.grant().cpus()), Shift::plus);
    }

    Duration span() {
        return shifts.isEmpty() ? Duration.ZERO : Duration.ofMillis(shifts.lastKey() - shifts.firstKey());
    }

    Instant start() {
        return Instant.ofEpochMilli(shifts.firstKey());
    }

    Measure gpus() {
        return measure(Shift::gpus);
    }

    Measure cpus() {
        return measure(Shift::cpus);
    }

    private Measure measure(ToDoubleFunction<Shift> amount) {
        long span = Math.max(1, span().toMillis());
        long step = Math.ceilDiv(span, SLOTS);
        double[] sums = new double[(int) Math.ceilDiv(span, step)];
        double[] peaks = new double[sums.length];
        double held = 0;
        long at = 0;
        for (Map.Entry<Long, Shift> shift : shifts.entrySet()) {
            long until = shift.getKey() - shifts.firstKey();
            while (at < until) {
                int slot = (int) (at / step);
                long end = Math.min(until, (slot + 1) * step);
                sums[slot] += held * (end - at);
                peaks[slot] = Math.max(peaks[slot], held);
                at = end;
            }
            held += amount.applyAsDouble(shift.getValue());
        }
        List<Series.Point> points = IntStream.range(0, sums.length)
                .mapToObj(slot -> {
                    long millis = Math.min(step, span - slot * step);
                    return new Series.Point(slot, millis, sums[slot] / millis, peaks[slot]);
                })
                .toList();
        return new Measure(
                shifts.size(),
                span(),
                Arrays.stream(sums).sum() / span,
                0,
                Arrays.stream(peaks).max().orElseThrow(),
                new Series(Duration.ofMillis(step), points));
    }
}
