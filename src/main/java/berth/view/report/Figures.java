package berth.view.report;

import static java.util.Objects.requireNonNull;

import berth.device.Quantities;
import berth.usage.GpuUse;
import berth.usage.JobUse;
import berth.usage.Measure;
import berth.usage.Totals;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The headline figures that a job's report and a sum of jobs have in common. */
public final class Figures {
    /** A run's first and last moments are never sampled, which is not worth a remark. */
    private static final double NEARLY_ALL = 0.9;

    private static final Duration UNSAMPLED_ENDS = Duration.ofSeconds(5);

    private Figures() {}

    static List<Sheet.Figure> ofSum(Totals totals, boolean simulated) {
        var figures = new ArrayList<Sheet.Figure>();
        if (totals.gpuHeld() > 0) {
            figures.add(new Sheet.Figure(
                    "GPU-hours", hours(totals.gpuHeld()), "held" + (simulated ? " on simulated GPUs" : "")));
        }
        if (totals.gpuHeld() > 0 && !simulated) {
            figures.add(idle(totals));
            figures.add(energy(totals));
            figures.add(new Sheet.Figure("Not measured", hours(totals.gpuUnmeasured()), "GPU-hours"));
        }
        figures.add(new Sheet.Figure(
                "CPU-hours", hours(totals.cpuHeld()), "held" + (simulated ? " on simulated nodes" : "")));
        Optional<String> busy = totals.cpuPercent().map(Quantities::percent);
        figures.add(new Sheet.Figure("CPUs busy", busy.orElse(null), busy.isPresent() ? "on average" : "not measured"));
        return figures;
    }

    static Sheet.Figure idle(Totals totals) {
        return new Sheet.Figure(
                "GPUs idle",
                totals.idlePercent().map(Quantities::percent).orElse(null),
                detail(totals.gpuBusy() + totals.gpuIdle(), totals, "of the time")
                        + (totals.gpuInferred() > (totals.gpuBusy() + totals.gpuIdle()) / 2
                                ? ", by power and memory"
                                : ""));
    }

    static Sheet.Figure energy(Totals totals) {
        return new Sheet.Figure(
                "GPU energy",
                totals.energy().map(Quantities::energy).orElse(null),
                detail(totals.gpuMetered(), totals, "used"));
    }

    /** "0.004", "1.25", "310". */
    public static String hours(double seconds) {
        double hours = seconds / 3600;
        if (hours > 0 && hours < 0.001) {
            return "<0.001";
        }
        return Quantities.decimals(hours, hours == 0 || hours >= 100 ? 0 : hours >= 10 ? 1 : hours >= 0.1 ? 2 : 3);
    }

    /** The mean utilisation of a job's GPUs, if each has one. */
    static Optional<Double> utilisation(JobUse job) {
        List<Measure> known = job.gpus().stream()
                .flatMap(gpu -> Stream.ofNullable(gpu.gauges().utilisation()))
                .toList();
        return known.isEmpty() || known.size() < job.gpus().size()
                ? Optional.empty()
                : Optional.of(
                        known.stream().mapToDouble(Measure::mean).average().orElseThrow());
    }

    /** "6.0 GB of 40.0 GB": the peak on the fullest GPU. */
    static Optional<String> gpuMemory(JobUse job) {
        return job.gpus().stream()
                .filter(gpu -> gpu.gauges().memory() != null)
                .max(Comparator.comparingDouble(Figures::peakMemory))
                .map(gpu -> gpu.memoryTotalBytes() == null
                        ? Quantities.bytes(peakMemory(gpu))
                        : Quantities.bytes(peakMemory(gpu)) + " of " + Quantities.bytes(gpu.memoryTotalBytes()));
    }

    /** "12% of the GPU time was measured", unless nearly all of it was. */
    static Optional<String> coverage(List<JobUse> runs) {
        double held = 0;
        double measured = 0;
        double ends = 0;
        for (JobUse run : runs) {
            for (GpuUse gpu : run.gpus()) {
                Measure measure = gpu.gauges().utilisation() != null
                        ? gpu.gauges().utilisation()
                        : gpu.gauges().memory();
                held += Totals.seconds(run.elapsed());
                measured += measure == null ? 0 : Totals.seconds(measure.covered());
                ends += Totals.seconds(UNSAMPLED_ENDS);
            }
        }
        return measured >= Math.min(held * NEARLY_ALL, held - ends)
                ? Optional.empty()
                : Optional.of(partMeasured(measured, held));
    }

    private static String partMeasured(double measured, double held) {
        return Quantities.percent(100 * measured / held) + " of the GPU time was measured";
    }

    private static double peakMemory(GpuUse gpu) {
        return requireNonNull(gpu.gauges().memory()).peak();
    }

    private static String detail(double measured, Totals totals, String usual) {
        if (measured == 0) {
            return "not measured";
        }
        return measured >= totals.gpuHeld() * NEARLY_ALL
                ? usual
                : usual + " (" + partMeasured(measured, totals.gpuHeld()) + ")";
    }
}
