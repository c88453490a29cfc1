package berth.view.report;

import static java.util.stream.Collectors.joining;

import berth.device.Quantities;
import berth.model.Text;
import berth.slurm.HostList;
import berth.slurm.Times;
import berth.usage.Gauges;
import berth.usage.GpuUse;
import berth.usage.HostUse;
import berth.usage.JobUse;
import berth.usage.Totals;
import berth.usage.verdict.GpuNames;
import berth.usage.verdict.Verdicts;
import berth.view.text.Cell;
import berth.view.text.Column;
import berth.view.text.Tint;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The report on one run of a job. */
public final class JobSheet {
    private final JobUse job;
    private final ZoneId zone;

    public JobSheet(JobUse job, ZoneId zone) {
        this.job = job;
        this.zone = zone;
    }

    static Cell state(JobUse job) {
        return new Cell(
                Tally.nameOf(job.state()),
                switch (job.state()) {
                    case null -> Tint.DIM;
                    case COMPLETED -> Tint.GREEN;
                    case PENDING, RUNNING, COMPLETING -> Tint.BLUE;
                    case CANCELLED, PREEMPTED, REQUEUED -> Tint.YELLOW;
                    case FAILED, TIMEOUT, NODE_FAIL, DEADLINE, OUT_OF_MEMORY -> Tint.RED;
                });
    }

    public Sheet sheet(List<JobUse> otherRuns, boolean waitsAgain) {
        List<Sheet.Panel> panels = panels();
        var notes = new ArrayList<String>();
        if (waitsAgain) {
            notes.add("The job is waiting to run again.");
        }
        if (panels.stream()
                .flatMap(panel -> panel.plots().stream())
                .anyMatch(plot -> plot.measure() != null && !plot.hasSeries())) {
            notes.add("Its series are no longer kept, but its figures are.");
        }
        return new Sheet(
                "Job " + job.job() + ": " + job.request().name(),
                state(job),
                about(),
                figures(),
                Verdicts.on(job),
                job.elapsed(),
                panels,
                otherRuns.isEmpty() ? List.of() : List.of(runs(otherRuns)),
                notes);
    }

    private List<String> about() {
        JobUse.Grant grant = job.grant();
        String label = grant.simulated() ? "simulated " : "";
        // Some clusters' accounts do not count GPUs.
        String none = job.whyUnsampled() != null && job.host().memory() == null ? "no GPU on record" : "no GPU";
        String gpus = grant.shards() > 0
                ? Text.count(grant.shards(), label + "GPU shard")
                : job.gpus().isEmpty() ? none : Text.count(job.gpus().size(), label + "GPU");
        String ending = switch (job.exit()) {
            case JobUse.Exit exit when exit.signal() != 0 -> ", ended by signal " + exit.signal();
            case JobUse.Exit exit when exit.code() != 0 -> ", exit code " + exit.code();
            case null, default -> "";
        };
        return List.of(
                "%s, in partition %s, started %s%s%s"
                        .formatted(
                                job.user(),
                                job.demand().partition(),
                                Times.date(job.started(), zone),
                                job.restarts() > 0 ? " (run " + (job.restarts() + 1) + ")" : "",
                                ending),
                "%s, %s of memory and %s on %s%s"
                        .formatted(
                                Text.count(grant.cpus(), "CPU"),
                                Quantities.bytes(memory()),
                                gpus,
                                label,
                                HostList.fold(grant.nodes())));
    }

    private List<Sheet.Figure> figures() {
        Totals totals = Totals.of(job);
        var figures = new ArrayList<Sheet.Figure>();
        figures.add(new Sheet.Figure(
                "Elapsed",
                Quantities.duration(
                        job.elapsed().toSeconds() < 10
                                ? job.elapsed()
                                : Duration.ofSeconds(job.elapsed().toSeconds())),
                job.state() == null
                        ? "or more"
                        : job.demand()
                                .timeLimit()
                                .duration()
                                .map(limit -> "of " + Times.full(limit))
                                .orElse("with no limit")));
        if (!job.gpus().isEmpty() && !job.grant().simulated()) {
            Optional<String> utilisation = Figures.utilisation(job).map(Quantities::percent);
            figures.add(new Sheet.Figure(
                    "GPU utilisation",
                    utilisation.orElse(null),
                    utilisation.isPresent()
                            ? "on average"
                                    + Figures.coverage(List.of(job))
                                            .map(part -> " (" + part + ")")
                                            .orElse("")
                            : "not measured"));
            figures.add(Figures.idle(totals));
            figures.add(Figures.energy(totals));
        }
        figures.add(new Sheet.Figure(
                "CPUs busy",
                totals.cpuPercent().map(Quantities::percent).orElse(null),
                job.host().cpuTime() == null
                        ? "not measured"
                        : "of " + Text.count(job.grant().cpus(), "CPU")));
        Long peak = job.host().peakBytes();
        figures.add(new Sheet.Figure(
                "Peak memory",
                peak == null ? null : Quantities.bytes(peak),
                peak == null ? "not measured" : "of " + Quantities.bytes(memory())));
        return figures;
    }

    private List<Sheet.Panel> panels() {
        var panels = new ArrayList<Sheet.Panel>();
        if (!job.grant().simulated()) {
            job.gpus().stream()
                    .filter(gpu -> !gpu.gauges().equals(Gauges.UNKNOWN))
                    .map(this::panel)
                    .forEach(panels::add);
        }
        HostUse host = job.host();
        if (host.cores() != null || host.memory() != null) {
            panels.add(new Sheet.Panel(
                    "Host",
                    "all the job's processes",
                    List.of(
                            new Plot(
                                    "CPUs",
                                    Plot.Unit.COUNT,
                                    (double) job.grant().cpus(),
                                    host.cores()),
                            new Plot("memory", Plot.Unit.BYTES, memory(), host.memory()))));
        }
        return panels;
    }

    private Sheet.Panel panel(GpuUse gpu) {
        Double total = gpu.memoryTotalBytes() == null
                ? null
                : (Double) gpu.memoryTotalBytes().doubleValue();
        var plots = new ArrayList<>(List.of(
                new Plot("utilisation", Plot.Unit.PERCENT, 100.0, gpu.gauges().utilisation()),
                new Plot("memory", Plot.Unit.BYTES, total, gpu.gauges().memory()),
                new Plot(
                        "power",
                        Plot.Unit.WATTS,
                        gpu.powerCapWatts(),
                        gpu.gauges().power())));
        for (int index = 0; index < gpu.tiles().size(); index++) {
            Gauges tile = gpu.tiles().get(index);
            if (tile.utilisation() != null) {
                plots.add(new Plot("tile " + index, Plot.Unit.PERCENT, 100.0, tile.utilisation()));
            } else if (tile.memory() != null) {
                plots.add(new Plot(
                        "tile " + index,
                        Plot.Unit.BYTES,
                        total == null ? null : (Double) (total / gpu.tiles().size()),
                        tile.memory()));
            }
        }
        String detail = Stream.of(
                        gpu.model() != null ? gpu.model() : gpu.device().type(),
                        gpu.shared() ? "shared" : null,
                        gpu.energy() == null
                                ? null
                                : Quantities.energy(gpu.energy().joules()))
                .filter(Objects::nonNull)
                .collect(joining(", "));
        return new Sheet.Panel(GpuNames.of(job, gpu), detail, plots);
    }

    private Sheet.Listing<JobUse> runs(List<JobUse> runs) {
        return new Sheet.Listing<>(
                "Other runs, which --run shows",
                List.of(
                        Column.right("RUN", run -> Cell.of(Integer.toString(run.restarts() + 1))),
                        Column.<JobUse>left("STARTED", run -> Cell.of(Times.date(run.started(), zone)))
                                .droppable(1),
                        Column.right("ELAPSED", run -> Cell.of(Times.full(run.elapsed()))),
                        Column.left("STATE", JobSheet::state)),
                runs);
    }

    private double memory() {
        return (double) job.grant().memory().bytes();
    }
}
