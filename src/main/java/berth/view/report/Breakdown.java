package berth.view.report;

import berth.device.Quantities;
import berth.engine.SumQuery;
import berth.engine.Sums;
import berth.model.Text;
import berth.usage.Totals;
import berth.view.text.Cell;
import berth.view.text.Column;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The report on a period, with a row for each user, account or day. */
public record Breakdown(SumQuery query, Sums sums) {
    public record Json(
            String kind,
            List<String> by,
            @Nullable String user,
            String since,
            String until,
            String timeZone,
            boolean simulated,
            long runs,
            SumJson.TotalsJson totals,
            List<RowJson> rows,
            List<String> notes) {}

    record RowJson(
            @Nullable String user,
            @Nullable String account,
            @Nullable String day,
            long runs,
            SumJson.TotalsJson totals) {}

    public Json json() {
        return new Json(
                "sums",
                keys(),
                query.user(),
                sums.since().toString(),
                sums.until().toString(),
                query.zone(),
                sums.simulated(),
                sums.total().runs(),
                SumJson.TotalsJson.of(sums.total().totals()),
                rows().stream()
                        .map(row -> new RowJson(
                                row.user(), row.account(), row.day(), row.runs(), SumJson.TotalsJson.of(row.totals())))
                        .toList(),
                sums.notes());
    }

    public Sheet sheet() {
        String by = "by " + String.join(" and ", keys());
        boolean any = !sums.rows().isEmpty();
        return new Sheet(
                (query.user() == null ? "Use " : "Use of " + query.user() + " ") + by,
                null,
                List.of(
                        SumSheet.period(sums.since(), sums.until(), ZoneId.of(query.zone())),
                        any
                                ? Text.count(sums.total().runs(), "run") + ", each with its part in that period"
                                : "no job ran"),
                any ? Figures.ofSum(sums.total().totals(), sums.simulated()) : List.of(),
                List.of(),
                Duration.ZERO,
                List.of(),
                any ? List.of(new Sheet.Listing<>("Hours " + by, columns(), rows())) : List.of(),
                List.of());
    }

    /** One list of users or of accounts has the largest first. Any other stays in the order of its keys. */
    private List<Sums.Row> rows() {
        if (query.by().size() > 1 || query.by().contains(SumQuery.By.DAY)) {
            return sums.rows();
        }
        return sums.rows().stream()
                .sorted(Comparator.<Sums.Row>comparingDouble(row -> row.totals().gpuHeld())
                        .thenComparingDouble(row -> row.totals().cpuHeld())
                        .reversed())
                .toList();
    }

    private List<Column<Sums.Row>> columns() {
        var columns = new ArrayList<Column<Sums.Row>>();
        query.by()
                .forEach(key -> columns.add(Column.<Sums.Row>left(key.name(), row -> Cell.of(row.key(key)))
                        .clippedTo(10)));
        columns.add(Column.<Sums.Row>right("RUNS", row -> Cell.of(Long.toString(row.runs())))
                .droppable(3));
        boolean hasGpus = sums.total().totals().gpuHeld() > 0;
        if (hasGpus) {
            columns.add(figure("GPU-HOURS", totals -> Optional.of(Figures.hours(totals.gpuHeld()))));
        }
        if (hasGpus && !sums.simulated()) {
            columns.add(figure("IDLE", totals -> totals.idlePercent().map(_ -> Figures.hours(totals.gpuIdle()))));
            columns.add(figure("IDLE%", totals -> totals.idlePercent().map(Quantities::percent))
                    .droppable(4));
            columns.add(figure("UNMEASURED", totals -> Optional.of(Figures.hours(totals.gpuUnmeasured())))
                    .droppable(1));
            columns.add(figure("ENERGY", totals -> totals.energy().map(Quantities::energy)));
        }
        columns.add(figure("CPU-HOURS", totals -> Optional.of(Figures.hours(totals.cpuHeld())))
                .droppable(hasGpus ? 2 : 0));
        return columns;
    }

    private List<String> keys() {
        return query.by().stream().map(Text::word).toList();
    }

    private static Column<Sums.Row> figure(String title, Function<Totals, Optional<String>> value) {
        return Column.right(title, row -> Cell.of(value.apply(row.totals())));
    }
}
