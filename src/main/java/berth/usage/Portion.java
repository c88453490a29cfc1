package berth.usage;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The part of a run that lies between two times. What it held is exact. What it used is divided as its series say, or
 * without them evenly, so that the portions of a run always add up to its totals.
 */
public final class Portion {
    private final JobUse run;

    // In milliseconds from the run's start.
    private final long from;
    private final long until;
    private final long end;

    private Portion(JobUse run, Instant since, Instant until) {
        this.run = run;
        this.end = run.elapsed().toMillis();
        this.from = Math.clamp(since.toEpochMilli() - run.started().toEpochMilli(), 0, end);
        this.until = Math.clamp(until.toEpochMilli() - run.started().toEpochMilli(), from, end);
    }

    public static Totals of(JobUse run, Instant since, Instant until) {
        var portion = new Portion(run, since, until);
        return Totals.of(portion.until - portion.from == portion.end ? run : portion.cut());
    }

    private JobUse cut() {
        HostUse host = run.host();
        Duration cpuTime = host.cpuTime();
        return run.with()
                .elapsed(Duration.ofMillis(until - from))
                .host(host.withCpuTime(cpuTime == null ? null : times(cpuTime, part(host.cores(), Series.Point::mean))))
                .gpus(run.gpus().stream().map(this::cut).toList())
                .build();
    }

    private GpuUse cut(GpuUse gpu) {
        GpuUse.Energy energy = gpu.energy();
        Measure power = gpu.gauges().power();
        double metered = part(power, _ -> 1);
        return gpu.withOccupancy(cut(gpu.occupancy(), gpu.gauges().utilisation()))
                .withEnergy(
                        energy == null
                                ? null
                                : new GpuUse.Energy(
                                        energy.joules() * part(power, Series.Point::mean),
                                        times(energy.covered(), metered),
                                        times(energy.counted(), metered)));
    }

    /** Idle time lies first in the slots that were idle throughout. The rest is spread over the others, as busy time is. */
    private GpuUse.Occupancy cut(GpuUse.Occupancy whole, @Nullable Measure utilisation) {
        ToDoubleFunction<Series.Point> quiet = point -> point.peak() < Activity.LEAST_BUSY_PERCENT ? 1 : 0;
        Duration inQuietSlots =
                Collections.min(List.of(whole.idle(), Duration.ofMillis(Math.round(sum(utilisation, quiet, 0, end)))));
        double ofTheOthers = part(utilisation, point -> 1 - quiet.applyAsDouble(point));
        return new GpuUse.Occupancy(
                whole.samples(),
                times(whole.busy(), ofTheOthers),
                times(inQuietSlots, part(utilisation, quiet))
                        .plus(times(whole.idle().minus(inQuietSlots), ofTheOthers)),
                times(whole.inferred(), part(null, _ -> 1)));
    }

    /** From 0 to 1. */
    private double part(@Nullable Measure measure, ToDoubleFunction<Series.Point> rate) {
        double whole = sum(measure, rate, 0, end);
        return whole > 0 ? sum(measure, rate, from, until) / whole : (double) (until - from) / end;
    }

    /** Of the rate times the milliseconds that were measured. */
    private double sum(@Nullable Measure measure, ToDoubleFunction<Series.Point> rate, long first, long last) {
        Series series = measure == null ? null : measure.series();
        if (series == null) {
            return 0;
        }
        double sum = 0;
        for (Series.Point point : series.points()) {
            long slotStart = series.offsetOf(point).toMillis();
            long slotEnd = Math.min(slotStart + series.step().toMillis(), end);
            long overlap = Math.min(slotEnd, last) - Math.max(slotStart, first);
            if (overlap > 0) {
                sum += rate.applyAsDouble(point) * point.millis() * overlap / (slotEnd - slotStart);
            }
        }
        return sum;
    }

    private static Duration times(Duration time, double part) {
        return Duration.ofMillis(Math.round(time.toMillis() * part));
    }
}
