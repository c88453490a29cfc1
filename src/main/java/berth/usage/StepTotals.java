package berth.usage;

import static java.util.Objects.requireNonNullElse;

import berth.device.Metric;
import berth.device.Reading;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one step used. A GPU that two steps hold at once counts for both, as the batch script's does for every
 * {@code srun} in it.
 *
 * @param peakBytes of its own processes together; null until they have been sampled
 * @param gpus by device id
 */
public record StepTotals(@Nullable Long peakBytes, Map<String, OnGpu> gpus) {
    public static final StepTotals NONE = new StepTotals(null, Map.of());

    /**
     * Its use of one GPU.
     *
     * @param percentSeconds utilisation summed over the {@code seconds} in which it was known
     */
    public record OnGpu(
            double percentSeconds,
            double seconds,
            @Nullable Double peakBytes,
            @Nullable Double joules) {
        private static final OnGpu NONE = new OnGpu(0, 0, null, null);

        private static OnGpu of(GpuUse use) {
            Measure utilisation = use.gauges().utilisation();
            double seconds = utilisation == null ? 0 : utilisation.covered().toMillis() / 1000.0;
            return new OnGpu(
                    utilisation == null ? 0 : utilisation.mean() * seconds,
                    seconds,
                    use.gauges().memory() == null ? null : use.gauges().memory().peak(),
                    use.energy() == null ? null : use.energy().joules());
        }

        private OnGpu plus(Span span, Reading reading) {
            Optional<Double> percent = reading.value(Metric.UTILISATION);
            return new OnGpu(
                    percentSeconds + percent.orElse(0.0) * span.seconds(),
                    seconds + (percent.isPresent() ? span.seconds() : 0),
                    reading.value(Metric.MEMORY_USED)
                            .map(bytes -> Math.max(bytes, requireNonNullElse(peakBytes, 0.0)))
                            .orElse(peakBytes),
                    reading.value(Metric.POWER)
                            .map(watts -> watts * span.seconds() + requireNonNullElse(joules, 0.0))
                            .orElse(joules));
        }
    }

    public StepTotals {
        gpus = Map.copyOf(gpus);
    }

    /** The sum of its GPUs' means, so that two busy GPUs make 200. */
    public Optional<Double> utilisationPercent() {
        return sum(gpu -> gpu.seconds == 0 ? null : gpu.percentSeconds / gpu.seconds);
    }

    /** The sum of its GPUs' peaks. */
    public Optional<Double> gpuMemoryBytes() {
        return sum(OnGpu::peakBytes);
    }

    public Optional<Double> joules() {
        return sum(OnGpu::joules);
    }

    /** For a step that lasts as long as its job, and holds all these. */
    StepTotals withGpus(List<GpuUse> uses) {
        var all = new HashMap<String, OnGpu>();
        uses.forEach(use -> all.put(use.device().id(), OnGpu.of(use)));
        return new StepTotals(peakBytes, all);
    }

    StepTotals plus(long residentBytes) {
        return new StepTotals(Math.max(residentBytes, requireNonNullElse(peakBytes, 0L)), gpus);
    }

    StepTotals plus(Span span, Reading reading) {
        var more = new HashMap<>(gpus);
        more.put(
                reading.device(),
                gpus.getOrDefault(reading.device(), OnGpu.NONE).plus(span, reading));
        return new StepTotals(peakBytes, more);
    }

    private Optional<Double> sum(Function<OnGpu, @Nullable Double> figure) {
        return gpus.values().stream()
                .flatMap(gpu -> Stream.ofNullable(figure.apply(gpu)))
                .reduce(Double::sum);
    }
}
