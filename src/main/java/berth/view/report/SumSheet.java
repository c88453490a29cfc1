package berth.view.report;

import berth.device.Quantities;
import berth.engine.UseQuery;
import berth.model.Text;
import berth.slurm.Times;
import berth.usage.Totals;
import berth.usage.verdict.Verdict;
import berth.view.text.Cell;
import berth.view.text.Column;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The report on many jobs: a user's over a period, or an array's tasks. */
public final class SumSheet {
    private final Tally tally;
    private final Totals totals;
    private final ZoneId zone;

    public SumSheet(Tally tally, ZoneId zone) {
        this.tally = tally;
        this.totals = tally.totals();
        this.zone = zone;
    }

    public Sheet sheet(String title, UseQuery query, List<Verdict> verdicts) {
        var about = new ArrayList<String>();
        if (query.since() != null || query.until() != null) {
            about.add(period(query.since(), query.until(), zone));
        }
        about.add(counts());
        if (tally.runs() == 0) {
            return new Sheet(title, null, about, List.of(), List.of(), Duration.ZERO, List.of(), List.of(), List.of());
        }
        var listings = new ArrayList<Sheet.Listing<?>>();
        if (!tally.wasteful().isEmpty()) {
            listings.add(wasteful());
        }
        if (verdicts.isEmpty() && !tally.verdicts().isEmpty()) {
            listings.add(verdictCounts());
        }
        List<String> notes = tally.wasteful().isEmpty()
                ? List.of()
                : List.of("For one job's plots and the lines to change: berth report "
                        + tally.wasteful().getFirst().job().job());
        return new Sheet(
                title,
                null,
                about,
                Figures.ofSum(totals, tally.simulated()),
                verdicts,
                tally.timeline().span(),
                panels(),
                listings,
                notes);
    }

    private String counts() {
        var parts = new ArrayList<String>();
        tally.states().forEach((state, count) -> parts.add(count + " " + state));
        return (parts.isEmpty() ? "no job ran" : Text.count(tally.runs(), "run") + ": " + String.join(", ", parts))
                + (tally.waiting() > 0 ? "; " + tally.waiting() + " waiting" : "")
                + (tally.neverRan() > 0 ? "; " + tally.neverRan() + " ended without starting" : "");
    }

    static String period(@Nullable Instant since, @Nullable Instant until, ZoneId zone) {
        return (since == null ? "" : "from " + Times.date(since, zone) + " ") + "until "
                + (until == null ? "now" : Times.date(until, zone));
    }

    private List<Sheet.Panel> panels() {
        Timeline timeline = tally.timeline();
        if (timeline.span().toSeconds() == 0) {
            return List.of();
        }
        var plots = new ArrayList<Plot>();
        if (totals.gpuHeld() > 0) {
            plots.add(new Plot("GPUs", Plot.Unit.COUNT, null, timeline.gpus()));
        }
        plots.add(new Plot("CPUs", Plot.Unit.COUNT, null, timeline.cpus()));
        return List.of(new Sheet.Panel(
                "Held at a time",
                (tally.simulated() ? "simulated, " : "") + "from " + Times.date(timeline.start(), zone),
                plots));
    }

    private Sheet.Listing<Tally.Entry> wasteful() {
        var columns = new ArrayList<Column<Tally.Entry>>();
        columns.add(Column.left("JOB", entry -> Cell.of(entry.job().job())));
        columns.add(Column.<Tally.Entry>left(
                        "NAME", entry -> Cell.of(entry.job().request().name()))
                .clippedTo(8)
                .droppable(1));
        columns.add(Column.<Tally.Entry>left("STATE", entry -> JobSheet.state(entry.job()))
                .droppable(4));
        columns.add(Column.<Tally.Entry>right(
                        "ELAPSED", entry -> Cell.of(Times.full(entry.job().elapsed())))
                .droppable(3));
        if (totals.gpuHeld() > 0 && !tally.simulated()) {
            columns.add(Column.<Tally.Entry>right(
                            "GPU-HOURS",
                            entry -> Cell.of(Figures.hours(entry.totals().gpuHeld())))
                    .droppable(2));
            columns.add(Column.right(
                    "IDLE", entry -> Cell.of(entry.totals().idlePercent().map(Quantities::percent))));
        }
        columns.add(Column.<Tally.Entry>left("VERDICTS", entry -> Cell.of(String.join(", ", entry.faults())))
                .clippedTo(20));
        return new Sheet.Listing<>("Most wasteful", columns, tally.wasteful());
    }

    private Sheet.Listing<Map.Entry<String, Integer>> verdictCounts() {
        return new Sheet.Listing<>(
                "How often each verdict was given",
                List.of(
                        Column.left("VERDICT", count -> Cell.of(count.getKey())),
                        Column.right("RUNS", count -> Cell.of(count.getValue().toString()))),
                tally.verdicts().entrySet().stream()
                        .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                        .toList());
    }
}
