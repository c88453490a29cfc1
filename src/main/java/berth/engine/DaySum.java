package berth.engine;

import berth.model.Problem;
import berth.usage.Totals;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What each user used under each account on one day, or in the part of it that a period has. It keeps no job. */
public final class DaySum {
    private static final int MOST_DAYS = 100 * 366;

    public record Span(LocalDate day, Instant from, Instant until) {}

    public record Payer(String user, @Nullable String account) {}

    /** What one payer used. {@code begun} counts the runs that did not come over from before the span. */
    public record Cell(long runs, long begun, Totals totals) {
        Cell plus(Cell other) {
            return new Cell(runs + other.runs, begun + other.begun, totals.plus(other.totals));
        }
    }

    private final Span span;
    private final Map<Payer, Cell> cells = new HashMap<>();

    private DaySum(Span span) {
        this.span = span;
    }

    /** A whole day, with nothing in it yet. */
    public static DaySum blank(LocalDate day, ZoneId zone) {
        return new DaySum(new Span(
                day,
                day.atStartOfDay(zone).toInstant(),
                day.plusDays(1).atStartOfDay(zone).toInstant()));
    }

    /** The period's days in order, with nothing in them yet. */
    public static List<DaySum> blank(SumQuery query, Instant now) {
        ZoneId zone = ZoneId.of(query.zone());
        Instant end = query.until() == null || query.until().isAfter(now) ? now : query.until();
        var days = new ArrayList<DaySum>();
        for (Instant from = query.since(); from.isBefore(end); from = days.getLast().span.until) {
            if (days.size() == MOST_DAYS) {
                throw new Problem("a period may be up to 100 years long; give a later start");
            }
            LocalDate day = LocalDate.ofInstant(from, zone);
            Instant midnight = day.plusDays(1).atStartOfDay(zone).toInstant();
            days.add(new DaySum(new Span(day, from, Collections.min(List.of(midnight, end)))));
        }
        return days;
    }

    /** Those of some consecutive days on which a run ran. One that took no time ran when it began. */
    public static List<DaySum> during(List<DaySum> days, Instant started, Instant ended) {
        int first = 0;
        for (int past = days.size(); first < past; ) {
            int middle = (first + past) >>> 1;
            if (days.get(middle).span.until.isAfter(started)) {
                past = middle;
            } else {
                first = middle + 1;
            }
        }
        return days.subList(first, days.size()).stream()
                .takeWhile(day -> day.span.from.isBefore(ended) || !day.span.from.isAfter(started))
                .toList();
    }

    public Span span() {
        return span;
    }

    /** {@code part} is what the run used in this span. */
    public void add(Payer payer, Instant started, Totals part) {
        add(payer, new Cell(1, started.isBefore(span.from) ? 0 : 1, part));
    }

    public void add(Payer payer, Cell cell) {
        cells.merge(payer, cell, Cell::plus);
    }

    public Map<Payer, Cell> cells() {
        return Collections.unmodifiableMap(cells);
    }
}
