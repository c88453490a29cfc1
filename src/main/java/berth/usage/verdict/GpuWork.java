package berth.usage.verdict;

import static java.util.Objects.requireNonNull;

import berth.device.Quantities;
import berth.usage.Activity;
import berth.usage.GpuUse;
import berth.usage.Measure;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * How hard one GPU worked. Every job idles while it starts, so some idle time is forgiven.
 *
 * @param load from 0 to 100: the mean utilisation, or where that is unknown the part of the time that it was busy
 * @param idle from 0 to 1: the part of the time in which it did nothing
 * @param utilisation null where the work was judged by power and memory
 */
record GpuWork(
        GpuUse use,
        double load,
        double idle,
        boolean unused,
        @Nullable Measure utilisation) {
    private static final Duration START_UP = Duration.ofMinutes(1);

    /** What a runtime takes on a GPU that it only opens. */
    private static final long CONTEXT_BYTES = 1L << 30;

    /** Empty unless enough samples say whether it was busy. */
    static Optional<GpuWork> of(GpuUse use, Duration elapsed) {
        GpuUse.Occupancy occupancy = use.occupancy();
        if (!Evidence.isEnough(occupancy.samples(), occupancy.known(), elapsed)) {
            return Optional.empty();
        }
        double known = occupancy.known().toMillis();
        double idle = occupancy.idle().toMillis();
        double forgiven = Math.min(Math.min((double) START_UP.toMillis(), known / 2), idle);
        double idlePart = (idle - forgiven) / (known - forgiven);
        Measure utilisation =
                Evidence.sound(use.gauges().utilisation(), elapsed).orElse(null);
        double load = utilisation == null
                ? 100 * (1 - idlePart)
                : Math.min(utilisation.peak(), utilisation.mean() * known / (known - forgiven));
        boolean unused = occupancy.busy().isZero() && heldNothing(use, utilisation != null);
        return Optional.of(new GpuWork(use, load, idlePart, unused, utilisation));
    }

    /** A GPU that holds a model's layers is needed, however seldom a sample finds it computing. */
    private static boolean heldNothing(GpuUse use, boolean utilisationKnown) {
        Measure memory = use.gauges().memory();
        if (memory == null) {
            return utilisationKnown;
        }
        return utilisationKnown
                ? memory.peak() <= CONTEXT_BYTES
                : Activity.isEmpty(use.device().maker(), memory.peak());
    }

    static double mean(List<GpuWork> gpus, ToDoubleFunction<GpuWork> figure) {
        return gpus.stream().mapToDouble(figure).average().orElseThrow();
    }

    /** As measured, with nothing forgiven: "averaged 12% utilisation", "looked busy 40% of the time". */
    static String pace(List<GpuWork> gpus) {
        return gpus.stream().allMatch(gpu -> gpu.utilisation != null)
                ? "averaged "
                        + Quantities.percent(mean(
                                gpus, gpu -> requireNonNull(gpu.utilisation).mean())) + " utilisation"
                : "looked busy " + Quantities.percent(100 - mean(gpus, GpuWork::idlePercent)) + " of the time";
    }

    /** As measured, with nothing forgiven. */
    double idlePercent() {
        return 100.0
                * use.occupancy().idle().toMillis()
                / use.occupancy().known().toMillis();
    }
}
