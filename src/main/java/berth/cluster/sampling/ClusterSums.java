package berth.cluster.sampling;

import berth.cluster.LoginNode;
import berth.cluster.Slurm;
import berth.cluster.Table;
import berth.cluster.Values;
import berth.engine.DaySum;
import berth.engine.SumQuery;
import berth.engine.Summing;
import berth.engine.Sums;
import berth.engine.UseQuery;
import berth.engine.Uses;
import berth.model.Problem;
import berth.slurm.Tres;
import berth.usage.Totals;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Answers a {@link SumQuery}. The caller's own jobs come with their samples. Of other people's, sacct tells only what
 * they held, and it is asked for a stretch of the period at a time, so that no answer is large.
 */
public record ClusterSums(Slurm slurm, ClusterUses uses, String caller) {
    private static final Table HELD = new Table("Start Elapsed AllocTRES User Account");

    private static final Duration FIRST_STRETCH = Duration.ofDays(1);
    private static final int WANTED_ROWS = 50_000;
    private static final int FASTEST_GROWTH = 8;

    /** Stretches are named by their distance from now, which needs no time zone, on a clock that may differ from this. */
    private static final Duration MARGIN = Duration.ofHours(1);

    public Sums answer(SumQuery query) {
        List<DaySum> days = DaySum.blank(query, Instant.now());
        var notes = new ArrayList<String>();
        if (!days.isEmpty() && (query.user() == null || query.user().equals(caller))) {
            Uses own = uses.answer(UseQuery.ofPeriod(
                    caller, query.since(), days.getLast().span().until()));
            own.jobs().forEach(run -> Summing.deal(run, days, UnaryOperator.identity()));
            notes.addAll(own.notes());
        }
        if (!days.isEmpty() && !caller.equals(query.user())) {
            notes.add(
                    addOthers(query, days) > 0
                            ? "idle time, energy and busy CPUs are known only for your own jobs"
                            : "sacct shows no job of another user in this period; a site may keep them private");
        }
        return Summing.of(query, days, false, notes);
    }

    /** Returns how many runs there were. Each counts in the stretch in which it began, or else in the first. */
    private long addOthers(SumQuery query, List<DaySum> days) {
        Instant end = days.getLast().span().until();
        Duration length = FIRST_STRETCH;
        long runs = 0;
        for (Instant from = query.since(); from.isBefore(end); ) {
            Instant until = Collections.min(List.of(from.plus(length), end));
            Instant earliest = from.equals(query.since()) ? Instant.MIN : from;
            List<Table.Row> rows = ask(query, from, until);
            for (Table.Row row : rows) {
                Instant started = row.time("Start").orElse(Instant.MAX);
                boolean ran =
                        !row.text("AllocTRES").isEmpty() && !started.isBefore(earliest) && started.isBefore(until);
                if (ran && !row.text("User").equals(caller) && add(row, started, days)) {
                    runs++;
                }
            }
            Duration next =
                    length.multipliedBy(WANTED_ROWS).dividedBy(Math.max(rows.size(), WANTED_ROWS / FASTEST_GROWTH));
            length = Collections.max(List.of(next, MARGIN.multipliedBy(2)));
            from = until;
        }
        return runs;
    }

    private List<Table.Row> ask(SumQuery query, Instant from, Instant until) {
        var sacct = new ArrayList<>(HELD.sacct("--duplicates", "--allocations"));
        slurm.awaitTurn(sacct);
        sacct.add(query.user() == null ? "--allusers" : "--user=" + query.user());
        sacct.add("--starttime="
                + ago(Collections.max(List.of(from.minus(MARGIN), Instant.EPOCH.plus(Duration.ofDays(2))))));
        sacct.add("--endtime=" + ago(until.plus(MARGIN)));
        LoginNode.Reply reply = slurm.ask(sacct);
        if (query.user() != null && reply.errors().contains("Invalid user")) {
            throw UseQuery.noSuchUser(query.user());
        }
        if (reply.status() != 0) {
            throw new Problem("other users' jobs are known only from Slurm's accounts; --user " + caller
                    + " sums your own\nsacct said: " + reply.complaint());
        }
        return HELD.read(reply.out());
    }

    private static boolean add(Table.Row row, Instant started, List<DaySum> days) {
        Instant ended = started.plus(Values.duration(row.text("Elapsed")).orElse(Duration.ZERO));
        Tres held = Values.tres(row.text("AllocTRES"));
        var payer = new DaySum.Payer(row.text("User"), Values.account(row.text("Account")));
        List<DaySum> own = DaySum.during(days, started, ended);
        for (DaySum day : own) {
            Duration time = Duration.between(
                    Collections.max(List.of(started, day.span().from())),
                    Collections.min(List.of(ended, day.span().until())));
            day.add(payer, started, Totals.unmeasured(held.gpus(), held.cpus(), time));
        }
        return !own.isEmpty();
    }

    private static String ago(Instant time) {
        long minutes = Duration.between(time, Instant.now()).toMinutes();
        return minutes <= 0 ? "now" : "now-" + minutes + "minutes";
    }
}
