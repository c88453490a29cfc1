package berth.view.report;

import berth.model.JobState;
import berth.usage.GpuUse;
import berth.usage.HostUse;
import berth.usage.JobUse;
import berth.usage.Measure;
import berth.usage.Series;
import berth.usage.Totals;
import berth.usage.verdict.Verdicts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** What {@code berth report JOB --json} prints. */
public record JobJson(
        String kind,
        String job,
        String name,
        String user,
        String partition,
        @Nullable JobState state,
        @Nullable Integer exitCode,
        @Nullable Integer signal,
        int run,
        int runs,
        String started,
        double elapsedSeconds,
        @Nullable Long timeLimitSeconds,
        boolean simulated,
        List<String> nodes,
        int shards,
        HostJson host,
        List<GpuJson> gpus,
        List<VerdictJson> verdicts) {
    record HostJson(
            int cpus,
            long memoryGrantedBytes,
            @Nullable Double cpuSeconds,
            @Nullable Long peakMemoryBytes,
            @Nullable MeasureJson busyCpus,
            @Nullable MeasureJson memoryBytes) {}

    record GpuJson(
            @Nullable String node,
            @Nullable Integer index,
            @Nullable String id,
            @Nullable String model,
            boolean shared,
            @Nullable Long memoryTotalBytes,
            @Nullable Double powerCapWatts,
            @Nullable Double energyJoules,
            @Nullable Double busySeconds,
            @Nullable Double idleSeconds,
            @Nullable Double judgedWithoutUtilisationSeconds,
            @Nullable MeasureJson utilisationPercent,
            @Nullable MeasureJson memoryBytes,
            @Nullable MeasureJson powerWatts,
            List<TileJson> tiles) {}

    record TileJson(
            @Nullable MeasureJson utilisationPercent,
            @Nullable MeasureJson memoryBytes,
            @Nullable MeasureJson powerWatts) {}

    /** In the unit that its own key names. */
    record MeasureJson(
            long samples,
            double measuredSeconds,
            double mean,
            double least,
            double peak,
            @Nullable SeriesJson series) {}

    /** A value for each step from the run's start, and null where nothing was measured. */
    record SeriesJson(double stepSeconds, List<@Nullable Double> mean, List<@Nullable Double> peak) {}

    public static JobJson of(JobUse job, int runs) {
        HostUse host = job.host();
        return new JobJson(
                "job",
                job.job(),
                job.request().name(),
                job.user(),
                job.demand().partition(),
                job.state(),
                job.exit() == null ? null : job.exit().code(),
                job.exit() == null || job.exit().signal() == 0
                        ? null
                        : job.exit().signal(),
                job.restarts() + 1,
                runs,
                job.started().toString(),
                Totals.seconds(job.elapsed()),
                job.demand().timeLimit().duration().map(Duration::toSeconds).orElse(null),
                job.grant().simulated(),
                job.grant().nodes(),
                job.grant().shards(),
                new HostJson(
                        job.grant().cpus(),
                        job.grant().memory().bytes(),
                        host.cpuTime() == null ? null : Totals.seconds(host.cpuTime()),
                        host.peakBytes(),
                        measure(host.cores()),
                        measure(host.memory())),
                job.gpus().stream().map(JobJson::gpu).toList(),
                VerdictJson.of(Verdicts.on(job)));
    }

    static double rounded(double value) {
        return Math.round(value * 1000) / 1000.0;
    }

    private static GpuJson gpu(GpuUse gpu) {
        GpuUse.Occupancy occupancy = gpu.occupancy();
        boolean known = occupancy.samples() > 0;
        return new GpuJson(
                gpu.node().isEmpty() ? null : gpu.node(),
                gpu.isIdentified() ? gpu.device().index() : null,
                gpu.isIdentified() ? gpu.device().id() : null,
                gpu.model(),
                gpu.shared(),
                gpu.memoryTotalBytes(),
                gpu.powerCapWatts(),
                gpu.energy() == null ? null : rounded(gpu.energy().joules()),
                known ? Totals.seconds(occupancy.busy()) : null,
                known ? Totals.seconds(occupancy.idle()) : null,
                known ? Totals.seconds(occupancy.inferred()) : null,
                measure(gpu.gauges().utilisation()),
                measure(gpu.gauges().memory()),
                measure(gpu.gauges().power()),
                gpu.tiles().stream()
                        .map(tile -> new TileJson(
                                measure(tile.utilisation()), measure(tile.memory()), measure(tile.power())))
                        .toList());
    }

    private static @Nullable MeasureJson measure(@Nullable Measure measure) {
        if (measure == null) {
            return null;
        }
        Series series = measure.series();
        return new MeasureJson(
                measure.samples(),
                Totals.seconds(measure.covered()),
                rounded(measure.mean()),
                rounded(measure.least()),
                rounded(measure.peak()),
                series == null
                        ? null
                        : new SeriesJson(
                                Totals.seconds(series.step()),
                                values(series, Series.Point::mean),
                                values(series, Series.Point::peak)));
    }

    private static List<@Nullable Double> values(Series series, ToDoubleFunction<Series.Point> value) {
        var values = new ArrayList<@Nullable Double>();
        for (Series.Point point : series.points()) {
            while (values.size() < point.slot()) {
                values.add(null);
            }
            values.add(rounded(value.applyAsDouble(point)));
        }
        return values;
    }
}
