package berth.engine;

import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsLast;

import berth.model.Problem;
import berth.usage.JobUse;
import berth.usage.Portion;
import berth.usage.Totals;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** How both engines answer a {@link SumQuery}: runs are dealt to days as they come, and the days are then added up. */
public final class Summing {
    private static final int MOST_ROWS = 50_000;

    private Summing() {}

    /**
     * Adds to each day its part of the run.
     *
     * @param days consecutive ones
     * @param withSeries is asked only for a run that has to be divided
     */
    public static void deal(JobUse run, List<DaySum> days, UnaryOperator<JobUse> withSeries) {
        Instant ended = run.started().plus(run.elapsed());
        List<DaySum> own = DaySum.during(days, run.started(), ended);
        if (own.isEmpty()) {
            return;
        }
        DaySum.Span first = own.getFirst().span();
        JobUse known =
                run.started().isBefore(first.from()) || ended.isAfter(first.until()) ? withSeries.apply(run) : run;
        var payer = new DaySum.Payer(run.user(), run.demand().account());
        own.forEach(day -> day.add(
                payer,
                run.started(),
                Portion.of(known, day.span().from(), day.span().until())));
    }

    public static Sums of(SumQuery query, List<DaySum> days, boolean simulated, List<String> notes) {
        var rows = new TreeMap<Sums.Row, Sums.Row>(order(query.by()));
        Sums.Row total = new Sums.Row(null, null, null, 0, Totals.NONE);
        boolean byDay = query.by().contains(SumQuery.By.DAY);
        for (DaySum day : days) {
            for (var entry : day.cells().entrySet()) {
                DaySum.Payer payer = entry.getKey();
                DaySum.Cell cell = entry.getValue();
                if (query.user() == null || query.user().equals(payer.user())) {
                    long newRuns = day.span().from().equals(query.since()) ? cell.runs() : cell.begun();
                    var row = new Sums.Row(
                            query.by().contains(SumQuery.By.USER) ? payer.user() : null,
                            query.by().contains(SumQuery.By.ACCOUNT) ? payer.account() : null,
                            byDay ? day.span().day().toString() : null,
                            byDay ? cell.runs() : newRuns,
                            cell.totals());
                    rows.merge(row, row, Sums.Row::plus);
                    total = total.plus(new Sums.Row(null, null, null, newRuns, cell.totals()));
                }
            }
            if (rows.size() > MOST_ROWS) {
                throw new Problem(
                        "the sums would have over " + MOST_ROWS + " rows; take a shorter period, or one user");
            }
        }
        Instant until = days.isEmpty() ? query.since() : days.getLast().span().until();
        return new Sums(query.since(), until, simulated, List.copyOf(rows.values()), total, notes);
    }

    private static Comparator<Sums.Row> order(List<SumQuery.By> keys) {
        Comparator<Sums.Row> order = (_, _) -> 0;
        Comparator<@Nullable String> names = nullsLast(naturalOrder());
        for (SumQuery.By key : keys) {
            order = order.thenComparing((one, other) -> names.compare(one.key(key), other.key(key)));
        }
        return order;
    }
}
