package berth.embedded.sampling;

import berth.embedded.Setting;
import berth.engine.DaySum;
import berth.engine.SumQuery;
import berth.engine.Summing;
import berth.engine.Sums;
import berth.engine.UseQuery;
import berth.engine.Uses;
import berth.os.Users;
import berth.slurm.JobRefs;
import berth.usage.JobUse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Answers a {@link SumQuery} from one page of history at a time. A day that is over no longer changes, so its sums are
 * remembered, and a period that is asked for again costs only its ends.
 */
public final class UseSums {
    /** By then the last samples of a day have been stored. */
    private static final Duration SETTLED_AFTER = Duration.ofMinutes(5);

    /** Each day counts as one more than its users' accounts. */
    private static final int MOST_REMEMBERED = 50_000;

    private final Setting setting;
    private final UseHistory history;
    private final LinkedHashMap<DaySum.Span, DaySum> remembered = new LinkedHashMap<>();
    private int size;

    public UseSums(Setting setting, UseHistory history) {
        this.setting = setting;
        this.history = history;
    }

    public Sums answer(SumQuery query) {
        Instant now = setting.clock().instant();
        var days = new ArrayList<DaySum>();
        var unknown = new ArrayList<DaySum>();
        var notes = new LinkedHashSet<String>();
        for (DaySum blank : DaySum.blank(query, now)) {
            DaySum known = recall(blank.span());
            if (known == null) {
                unknown.add(blank);
            } else {
                fill(unknown, notes, now);
                unknown.clear();
            }
            days.add(known == null ? blank : known);
        }
        fill(unknown, notes, now);
        Sums sums = Summing.of(query, days, setting.site().simulated(), List.copyOf(notes));
        String user = query.user();
        if (user != null
                && sums.rows().isEmpty()
                && !user.equals(setting.user().name())
                && Users.uid(user).isEmpty()) {
            throw UseQuery.noSuchUser(user);
        }
        return sums;
    }

    private void fill(List<DaySum> days, Set<String> notes, Instant now) {
        if (days.isEmpty()) {
            return;
        }
        boolean complete = true;
        UseQuery next = UseQuery.ofPeriod(
                null, days.getFirst().span().from(), days.getLast().span().until());
        while (next != null) {
            Uses page = history.answer(next);
            page.jobs().forEach(run -> Summing.deal(run, days, this::withSeries));
            notes.addAll(page.notes());
            complete &= page.notes().isEmpty();
            next = page.rest();
        }
        if (complete) {
            days.stream()
                    .filter(day -> day.span().until().plus(SETTLED_AFTER).isBefore(now))
                    .forEach(this::remember);
        }
    }

    private JobUse withSeries(JobUse run) {
        return history.answer(UseQuery.of(JobRefs.parse(run.job()).orElseThrow())).jobs().stream()
                .filter(other -> other.id().equals(run.id()) && other.restarts() == run.restarts())
                .findFirst()
                .orElse(run);
    }

    private synchronized @Nullable DaySum recall(DaySum.Span span) {
        DaySum day = remembered.get(span);
        if (day != null) {
            remembered.putLast(span, day);
        }
        return day;
    }

    private synchronized void remember(DaySum day) {
        if (remembered.putIfAbsent(day.span(), day) == null) {
            size += day.size() + 1;
        }
        while (size > MOST_REMEMBERED) {
            size -= remembered.pollFirstEntry().getValue().size() + 1;
        }
    }
}
