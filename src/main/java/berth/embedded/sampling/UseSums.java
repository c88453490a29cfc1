package berth.embedded.sampling;

import berth.embedded.Setting;
import berth.embedded.store.History;
import berth.engine.DaySum;
import berth.engine.SumQuery;
import berth.engine.Summing;
import berth.engine.Sums;
import berth.engine.UseQuery;
import berth.os.Users;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** Answers a {@link SumQuery}. Whole days come from {@link StoredSums}, and a part of a day from its jobs. */
public final class UseSums {
    private final Setting setting;
    private final History history;
    private final UseHistory uses;
    private final StoredSums storedSums;

    public UseSums(Setting setting, History history, UseHistory uses, StoredSums storedSums) {
        this.setting = setting;
        this.history = history;
        this.uses = uses;
        this.storedSums = storedSums;
    }

    public Sums answer(SumQuery query) {
        Instant now = setting.now();
        ZoneId zone = ZoneId.of(query.zone());
        String user = query.user();
        List<DaySum> days = DaySum.blank(query, now);
        var whole = new ArrayList<DaySum>();
        for (DaySum day : days) {
            DaySum.Span span = day.span();
            if (StoredSums.canFill(span, zone, now)) {
                whole.add(day);
            } else {
                List<Long> jobs = history.read(store -> store.summaries().ranIn(user, span.from(), span.until()));
                uses.deal(jobs, now, _ -> List.of(day));
            }
        }
        if (!whole.isEmpty()) {
            storedSums.fill(whole, zone, now);
        }
        Sums sums = Summing.of(query, days, setting.site().simulated(), uses.notesOnDeleted(query.since()));
        if (user != null
                && sums.rows().isEmpty()
                && !user.equals(setting.user().name())
                && Users.uid(user).isEmpty()) {
            throw UseQuery.noSuchUser(user);
        }
        return sums;
    }
}
