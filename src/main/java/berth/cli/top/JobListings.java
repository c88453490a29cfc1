package berth.cli.top;

import static java.util.stream.Collectors.joining;

import berth.device.Quantities;
import berth.engine.JobStatus;
import berth.engine.Overview;
import berth.engine.Survey;
import berth.model.JobState;
import berth.model.Memory;
import berth.model.Reason;
import berth.model.Text;
import berth.view.Reasons;
import berth.view.text.Cell;
import berth.view.text.Column;
import berth.view.text.Tint;
import berth.view.text.Widths;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The jobs that run, and those that wait. */
record JobListings(Scene scene, Overview overview) {
    private static final int NUMBER_WIDTH = 12;

    Listing<Overview.Entry> running() {
        Map<String, List<Survey.Entry>> held = GpuLoad.byJob(scene.devices());
        Function<Overview.Entry, GpuLoad> gpus = job -> GpuLoad.of(job, held);
        var columns = new ArrayList<>(identity("RUNNING"));
        columns.add(Column.right("TIME", this::time).droppable(1));
        columns.add(Column.right("LIMIT", JobListings::limit).droppable(7));
        if (scene.simulated() || isOnSeveralNodes()) {
            columns.add(Column.left("NODES", JobListings::nodes).clippedTo(8).droppable(5));
        }
        if (!scene.devices().isEmpty()) {
            columns.add(Column.left("GPUS", JobListings::gpus).clippedTo(6).droppable(2));
        }
        if (!scene.devices().isEmpty() && !scene.simulated()) {
            columns.add(Column.right(
                    "UTIL", job -> DeviceFacts.percent(gpus.apply(job).utilisation())));
            columns.add(Column.<Overview.Entry>right(
                            "GPU MEM",
                            job -> Cell.of(gpus.apply(job).memoryBytes().map(Quantities::bytes)))
                    .droppable(6));
        }
        columns.add(Column.right("CPUS", JobListings::cpus).droppable(3));
        columns.add(Column.right("MEMORY", JobListings::memory).droppable(4));
        return listing(columns, overview.running(), overview.runningCount());
    }

    Listing<Overview.Entry> waiting() {
        var columns = new ArrayList<>(identity("WAITING"));
        columns.add(Column.right("TIME", this::time).droppable(6));
        columns.add(Column.left("NEEDS", JobListings::needs).droppable(5));
        columns.add(Column.<Overview.Entry>left("WHY", job -> Cell.of(why(job, scene.zone())))
                .clippedTo(20));
        return listing(columns, overview.waiting(), overview.waitingCount());
    }

    static String why(Overview.Entry job, ZoneId zone) {
        Reason reason = job.status().reason();
        return reason == null
                ? "the scheduler has yet to look at it"
                : Reasons.explain(reason, job.status().name(), zone);
    }

    private boolean isOnSeveralNodes() {
        return Stream.concat(
                                scene.devices().stream().map(Survey.Entry::node),
                                overview.running().stream()
                                        .flatMap(job ->
                                                Stream.ofNullable(job.status().grant()))
                                        .map(JobStatus.Grant::nodes))
                        .distinct()
                        .count()
                > 1;
    }

    private Listing<Overview.Entry> listing(
            List<Column<Overview.Entry>> columns, List<Overview.Entry> jobs, long count) {
        long listed = jobs.stream()
                .mapToLong(
                        job -> job.ref().tasks() == null ? 1 : job.ref().tasks().size())
                .sum();
        return new Listing<>(
                columns,
                jobs,
                count - listed,
                scene.selection().map(jobs::indexOf).orElse(-1));
    }

    /** The first column is as wide in both lists, so that their names line up. */
    private List<Column<Overview.Entry>> identity(String title) {
        int widest = overview.jobs().stream()
                .mapToInt(job -> job.status().name().length())
                .max()
                .orElse(0);
        return List.of(
                Column.<Overview.Entry>left(
                                Widths.alignLeft(title, Math.min(widest, NUMBER_WIDTH)),
                                job -> Cell.of(job.status().name()))
                        .clippedTo(NUMBER_WIDTH),
                Column.<Overview.Entry>left("NAME", job -> Cell.of(job.name())).clippedTo(9),
                Column.<Overview.Entry>left("USER", job -> Cell.of(job.user()))
                        .clippedTo(8)
                        .droppable(8));
    }

    private Cell time(Overview.Entry job) {
        if (job.status().state() == JobState.COMPLETING) {
            return new Cell("ending", Tint.YELLOW);
        }
        return Cell.of(Widths.alignRight(Quantities.briefDuration(Duration.between(job.since(), overview.taken())), 6));
    }

    private static Cell limit(Overview.Entry job) {
        return job.limit()
                .duration()
                .map(limit -> Cell.of(Quantities.briefDuration(limit)))
                .orElse(new Cell("none", Tint.DIM));
    }

    private static Cell nodes(Overview.Entry job) {
        return Cell.of(Optional.ofNullable(job.status().grant()).map(JobStatus.Grant::nodes));
    }

    /** Which ones, where they are on one node; otherwise how many. */
    private static Cell gpus(Overview.Entry job) {
        JobStatus.Grant grant = job.status().grant();
        if (grant == null || grant.indices().isEmpty()) {
            return accelerators(job.size()).map(Cell::of).orElse(new Cell("none", Tint.DIM));
        }
        String indices = grant.indices().stream().map(String::valueOf).collect(joining(","));
        return Cell.of(grant.shards() > 0 ? indices + " (" + Text.count(grant.shards(), "shard") + ")" : indices);
    }

    private static Cell cpus(Overview.Entry job) {
        String busy = Optional.ofNullable(job.load())
                .map(Overview.Load::busyCpus)
                .map(cpus -> Quantities.decimals(cpus, 1))
                .orElse("-");
        return Cell.of(busy + "/" + job.size().cpus());
    }

    private static Cell memory(Overview.Entry job) {
        String used = Optional.ofNullable(job.load())
                .map(Overview.Load::memoryBytes)
                .map(Quantities::bytes)
                .orElse("-");
        return Cell.of(used + size(job.size().memory()).map(held -> "/" + held).orElse(""));
    }

    private static Cell needs(Overview.Entry job) {
        return Cell.of(accelerators(job.size()).orElse(Text.count(job.size().cpus(), "CPU")));
    }

    private static Optional<String> accelerators(Overview.Size size) {
        if (size.gpus() > 0) {
            return Optional.of(Text.count(size.gpus(), "GPU"));
        }
        return size.shards() > 0 ? Optional.of(Text.count(size.shards(), "shard")) : Optional.empty();
    }

    private static Optional<String> size(@Nullable Memory memory) {
        return Optional.ofNullable(memory).map(held -> Quantities.bytes((double) (held.mebibytes() << 20)));
    }
}
