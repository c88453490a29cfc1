package berth.metrics;

import berth.engine.JobPage;
import berth.engine.JobQuery;
import berth.engine.NodeList;
import berth.engine.SchedulerStats;
import berth.engine.Survey;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.Labels;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** All of a target's metrics, from the questions that every engine answers. If one fails, so does the scrape. */
public record Scrape(
        Supplier<Survey> survey,
        Supplier<NodeList> nodes,
        Function<JobQuery, JobPage> jobs,
        Supplier<Optional<SchedulerStats>> effort) {
    public static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

    private static final Family PASSES = new Family("scheduler_passes_total", "Passes of the scheduler.");
    private static final Family IN_PASSES = new Family("scheduler_pass_seconds_total", "Time spent in passes.");
    private static final Family LAST_PASS = new Family("scheduler_last_pass_seconds", "Time that the last pass took.");
    private static final Family STARTED = new Family("scheduler_jobs_started_total", "Jobs and tasks started.");

    public byte[] text() {
        var samples = new Samples();
        NodeList listed = nodes.get();
        listed.nodes().forEach(node -> NodeMetrics.add(node, samples));
        survey.get().devices().forEach(device -> DeviceMetrics.add(device, samples));
        QueueMetrics.add(jobs, samples);
        effort.get().ifPresent(done -> add(done, samples));

        var text = new ByteArrayOutputStream();
        try {
            PrometheusTextFormatWriter.create()
                    .write(text, samples.snapshots(listed.simulated() ? Labels.of("simulated", "true") : Labels.EMPTY));
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return text.toByteArray();
    }

    private static void add(SchedulerStats done, Samples samples) {
        samples.add(PASSES, Labels.EMPTY, (double) done.passes());
        samples.add(STARTED, Labels.EMPTY, (double) done.jobsStarted());
        if (done.inPasses() != null) {
            samples.add(IN_PASSES, Labels.EMPTY, seconds(done.inPasses()));
        }
        if (done.lastPass() != null) {
            samples.add(LAST_PASS, Labels.EMPTY, seconds(done.lastPass()));
        }
    }

    private static double seconds(Duration time) {
        return time.toNanos() / 1e9;
    }
}
