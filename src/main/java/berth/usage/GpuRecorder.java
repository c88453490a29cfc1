package berth.usage;

import berth.device.Metric;
import berth.device.Reading;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gathers one run's use of one GPU. */
final class GpuRecorder {
    private record Tracks(Track utilisation, Track memory, Track power) {
        Tracks(Gauges earlier) {
            this(new Track(earlier.utilisation()), new Track(earlier.memory()), new Track(earlier.power()));
        }

        void add(Span span, Map<Metric, Double> values) {
            utilisation.add(span, values.get(Metric.UTILISATION));
            memory.add(span, values.get(Metric.MEMORY_USED));
            power.add(span, values.get(Metric.POWER));
        }

        Gauges gauges(boolean withSeries) {
            return new Gauges(utilisation.measure(withSeries), memory.measure(withSeries), power.measure(withSeries));
        }
    }

    private final GpuUse earlier;
    private final Tracks whole;
    private final List<Tracks> tiles = new ArrayList<>();
    private Meter meter;
    private GpuUse.Occupancy occupancy;
    private @Nullable String model;
    private @Nullable Long memoryTotal;
    private @Nullable Double powerCap;

    private GpuUse.@Nullable Failure failure;
    private long recorded;
    private boolean interrupted;
    private @Nullable Observation last;
    private long idleMillis;

    /** {@code recorded} is how far into the run an earlier recorder got, or zero. */
    GpuRecorder(GpuUse earlier, Meter meter, long recorded) {
        this.earlier = earlier;
        this.whole = new Tracks(earlier.gauges());
        earlier.tiles().forEach(tile -> tiles.add(new Tracks(tile)));
        this.meter = meter;
        this.occupancy = earlier.occupancy();
        this.model = earlier.model();
        this.memoryTotal = earlier.memoryTotalBytes();
        this.powerCap = earlier.powerCapWatts();
        this.failure = earlier.failure();
        this.recorded = recorded;
        this.interrupted = recorded > 0;
    }

    String deviceId() {
        return earlier.device().id();
    }

    /** Returns the time that the observation stands for, or nothing if it is no later than the last. */
    Optional<Span> add(long at, Observation seen) {
        if (at <= recorded) {
            return Optional.empty();
        }
        boolean afterGap = interrupted || at - recorded > seen.trust().toMillis();
        Span span = afterGap ? Span.afterGap(recorded, at) : new Span(recorded, at);
        Reading reading = seen.reading();
        whole.add(span, reading.values());
        for (int tile = 0; tile < reading.tiles().size(); tile++) {
            if (tile == tiles.size()) {
                tiles.add(new Tracks(Gauges.UNKNOWN));
            }
            tiles.get(tile).add(span, reading.tiles().get(tile));
        }
        reading.value(Metric.POWER).ifPresent(watts -> meter = meter.plusPower(span, watts));
        reading.value(Metric.ENERGY).ifPresent(counter -> meter = meter.withCounter(at, counter));
        reading.value(Metric.MEMORY_TOTAL).ifPresent(bytes -> memoryTotal = bytes.longValue());
        reading.value(Metric.POWER_CAP).ifPresent(watts -> powerCap = watts);
        model = seen.card().model();
        occupancy = occupancy.plus(
                seen.activity(),
                Duration.ofMillis(span.millis()),
                reading.value(Metric.UTILISATION).isEmpty());
        // Whatever was not seen may have been work.
        idleMillis = seen.activity() == Activity.IDLE ? span.millis() + (afterGap ? 0 : idleMillis) : 0;
        recorded = at;
        interrupted = false;
        last = seen;
        return Optional.of(span);
    }

    void noteFailure(GpuUse.Failure found) {
        if (failure == null) {
            failure = found;
        }
    }

    /** For how long it has been seen idle without a break. */
    long idleMillis(long now) {
        return current(now).isPresent() ? idleMillis : 0;
    }

    long recorded() {
        return recorded;
    }

    Meter meter() {
        return meter;
    }

    /** The last power stands for the time since, or a short run's energy would fall well short. */
    GpuUse use(long now, boolean withSeries) {
        Meter untilNow = current(now)
                .filter(_ -> now > recorded)
                .flatMap(seen -> seen.reading().value(Metric.POWER))
                .map(watts -> meter.plusPower(new Span(recorded, now), watts))
                .orElse(meter);
        return earlier.with()
                .model(model)
                .memoryTotalBytes(memoryTotal)
                .powerCapWatts(powerCap)
                .gauges(whole.gauges(withSeries))
                .tiles(tiles.stream().map(tile -> tile.gauges(withSeries)).toList())
                .energy(untilNow.energy())
                .occupancy(occupancy)
                .failure(failure)
                .build();
    }

    private Optional<Observation> current(long now) {
        return Optional.ofNullable(last)
                .filter(seen -> now - recorded <= seen.trust().toMillis());
    }
}
