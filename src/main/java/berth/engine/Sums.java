package berth.engine;

import static java.util.Comparator.nullsLast;

import berth.usage.Totals;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a {@link SumQuery}. A run that straddles the period, or a day, counts only with its part inside.
 *
 * @param until no later than now
 * @param rows only those in which something ran
 * @param notes why the answer may lack jobs or figures
 */
public record Sums(Instant since, Instant until, boolean simulated, List<Row> rows, Row total, List<String> notes) {
    /**
     * What the query does not sum by is null, and so is the account of jobs that have none.
     *
     * @param day as in "2030-01-20"
     * @param runs those that ran at any time in it, so a run counts on each of its days
     */
    public record Row(
            @Nullable String user,
            @Nullable String account,
            @Nullable String day,
            long runs,
            Totals totals) {
        public @Nullable String key(SumQuery.By by) {
            return switch (by) {
                case USER -> user;
                case ACCOUNT -> account;
                case DAY -> day;
            };
        }

        Row plus(Row other) {
            return new Row(user, account, day, runs + other.runs, totals.plus(other.totals));
        }
    }

    public Sums {
        rows = List.copyOf(rows);
        notes = List.copyOf(notes);
    }

    /** Of sums by user and account, with the rows added up that are alike in one of the two. */
    public Sums by(SumQuery.By key) {
        var merged = new TreeMap<@Nullable String, Row>(nullsLast(Comparator.<String>naturalOrder()));
        for (Row row : rows) {
            var part = new Row(
                    key == SumQuery.By.USER ? row.user : null,
                    key == SumQuery.By.ACCOUNT ? row.account : null,
                    null,
                    row.runs,
                    row.totals);
            merged.merge(row.key(key), part, Row::plus);
        }
        return new Sums(since, until, simulated, List.copyOf(merged.values()), total, notes);
    }
}
