package berth.usage;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * All that a {@link Recorder} has of one run, and all that another needs to go on from there.
 *
 * @param reached how far into the run its samples go
 * @param gpus none where the devices are simulated
 * @param meters by device id
 * @param steps by number: the first {@link #MOST_STEPS} that were sampled
 * @param gpusNotGiven the indices of the GPUs that it computed on and did not hold
 */
@RecordBuilder
public record Recording(
        Duration reached,
        HostUse host,
        List<GpuUse> gpus,
        Map<String, Meter> meters,
        Map<Integer, StepTotals> steps,
        List<Integer> gpusNotGiven,
        @Nullable Duration cancelledAfterIdle)
        implements RecordingBuilder.With {

    public static final int MOST_STEPS = 1000;

    public Recording {
        gpus = List.copyOf(gpus);
        meters = Map.copyOf(meters);
        steps = Map.copyOf(steps);
        gpusNotGiven = List.copyOf(gpusNotGiven);
    }

    public static Recording blank(List<GpuUse> gpus) {
        return new Recording(Duration.ZERO, HostUse.UNKNOWN, gpus, Map.of(), Map.of(), List.of(), null);
    }

    /** The main step's use of the GPUs is the whole run's. */
    public StepTotals ofStep(int number, boolean isMain) {
        StepTotals own = steps.getOrDefault(number, StepTotals.NONE);
        return isMain ? own.withGpus(gpus) : own;
    }

    /** By name, such as "cores" or "gpu0/tile1/power". */
    public Map<String, Series> series() {
        var all = new LinkedHashMap<String, Series>();
        var _ = withEach((name, measure) -> {
            Optional.ofNullable(measure.series()).ifPresent(series -> all.put(name, series));
            return measure;
        });
        return all;
    }

    /** With these series, named as by {@link #series}, and no others. */
    public Recording withSeries(Map<String, Series> series) {
        return withEach((name, measure) -> measure.withSeries(series.get(name)));
    }

    private Recording withEach(Change change) {
        var changed = new ArrayList<GpuUse>();
        for (GpuUse gpu : gpus) {
            String name = "gpu" + changed.size() + "/";
            List<Gauges> tiles = IntStream.range(0, gpu.tiles().size())
                    .mapToObj(tile ->
                            change.of(name + "tile" + tile + "/", gpu.tiles().get(tile)))
                    .toList();
            changed.add(gpu.withGauges(change.of(name, gpu.gauges())).withTiles(tiles));
        }
        return withGpus(changed)
                .withHost(host.withCores(change.ifKnown("cores", host.cores()))
                        .withMemory(change.ifKnown("memory", host.memory())));
    }

    private interface Change {
        Measure apply(String name, Measure measure);

        default @Nullable Measure ifKnown(String name, @Nullable Measure measure) {
            return measure == null ? null : apply(name, measure);
        }

        default Gauges of(String prefix, Gauges gauges) {
            return new Gauges(
                    ifKnown(prefix + "utilisation", gauges.utilisation()),
                    ifKnown(prefix + "memory", gauges.memory()),
                    ifKnown(prefix + "power", gauges.power()));
        }
    }
}
