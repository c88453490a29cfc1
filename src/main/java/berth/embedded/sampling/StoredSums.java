package berth.embedded.sampling;

import berth.embedded.Setting;
import berth.embedded.store.History;
import berth.embedded.store.StoredDay;
import berth.embedded.store.StoredDay.Entry;
import berth.embedded.store.StoredDay.Fingerprint;
import berth.embedded.store.UseStore;
import berth.engine.DaySum;
import berth.engine.SumQuery;
import berth.model.Job;
import berth.model.Problem;
import berth.os.Release;
import berth.usage.JobUse;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Keeps the sums of jobs that have ended, so that a period costs as much as it has days, and not jobs. The jobs that
 * ended on one day make one {@link StoredDay}.
 *
 * <p>It is only a cache, which nothing has to invalidate: a stored day is used only while history has the very jobs that it
 * was made of. So pruning, a restored backup or a clock that jumps cannot leave a wrong sum.
 */
public final class StoredSums {
    /** By then a job's last samples have been stored, and it can no longer be requeued. */
    private static final Duration SETTLED_AFTER = Job.REMEMBERED.plusMinutes(1);

    /** Shorter than an idle service lives, so that even one that is seldom used keeps up. */
    private static final Duration BETWEEN_ROUNDS = Duration.ofMinutes(9);

    /** The longest period that the portal shows. Older days are summed when they are asked for. */
    private static final int DAYS_KEPT_READY = 90;

    private final Setting setting;
    private final History history;
    private final UseHistory uses;
    private final UseStore store;

    public StoredSums(Setting setting, History history, UseHistory uses, UseStore store) {
        this.setting = setting;
        this.history = history;
        this.uses = uses;
        this.store = store;
    }

    /** From now on it keeps the days of this machine's time zone ready, on a thread of its own. */
    public void start() {
        var _ = Executors.newSingleThreadScheduledExecutor(
                        Thread.ofPlatform().name("sums").daemon().factory())
                .scheduleWithFixedDelay(
                        this::catchUp, BETWEEN_ROUNDS.toSeconds(), BETWEEN_ROUNDS.toSeconds(), TimeUnit.SECONDS);
    }

    /** Whether it is a whole day, or else reaches from a midnight past the end of every job that is stored. */
    static boolean canFill(DaySum.Span span, ZoneId zone, Instant now) {
        DaySum.Span day = DaySum.blank(span.day(), zone).span();
        return span.from().equals(day.from())
                && (span.until().equals(day.until()) || span.until().isAfter(now.minus(SETTLED_AFTER)));
    }

    /** Adds to some consecutive days that it {@link #canFill} what all jobs have used in them. */
    void fill(List<DaySum> days, ZoneId zone, Instant now) {
        var byDay =
                days.stream().collect(Collectors.toMap(day -> day.span().day().toString(), Function.identity()));
        for (DaySum.Span span : settledDays(days.getFirst().span().day(), zone, now)) {
            for (Entry entry : upToDate(span, zone, now).entries()) {
                DaySum day = byDay.get(entry.day());
                if (day != null) {
                    day.add(entry.payer(), entry.used());
                }
            }
        }
        uses.deal(history.read(jobs -> jobs.summaries().ranIn(null, now.minus(SETTLED_AFTER), now)), now, _ -> days);
    }

    private void catchUp() {
        ZoneId zone = ZoneId.systemDefault();
        Instant now = setting.now();
        try {
            settledDays(LocalDate.ofInstant(now, zone).minusDays(DAYS_KEPT_READY), zone, now)
                    .forEach(span -> upToDate(span, zone, now));
        } catch (Problem _) {
            // Whoever next asks for sums meets the same, and is told.
        }
    }

    private static List<DaySum.Span> settledDays(LocalDate first, ZoneId zone, Instant now) {
        var period = new SumQuery(List.of(), null, first.atStartOfDay(zone).toInstant(), null, zone.getId());
        return DaySum.blank(period, now.minus(SETTLED_AFTER)).stream()
                .map(DaySum::span)
                .toList();
    }

    /** One caller at a time, so that two who want the same day do its work once. */
    private synchronized StoredDay upToDate(DaySum.Span span, ZoneId zone, Instant now) {
        var blank = new StoredDay(Release.version(), span.from(), Fingerprint.NONE, List.of());
        StoredDay kept = store.findDay(zone, span.from())
                .filter(stored -> stored.release().equals(blank.release())
                        && !stored.until().isAfter(span.until()))
                .filter(stored -> stored.fingerprint()
                        .equals(history.read(jobs -> jobs.summaries().fingerprint(span.from(), stored.until()))))
                .orElse(blank);
        List<Long> later = history.read(jobs -> jobs.summaries().endedBetween(kept.until(), span.until()));
        if (later.isEmpty()) {
            return kept;
        }
        var stored = new StoredDay(
                kept.release(), span.until(), kept.fingerprint().plus(later), entriesWith(kept, later, zone, now));
        store.saveDay(zone, span.from(), stored);
        return stored;
    }

    private List<Entry> entriesWith(StoredDay stored, List<Long> jobs, ZoneId zone, Instant now) {
        var days = new TreeMap<LocalDate, DaySum>();
        Function<LocalDate, DaySum> sumOf = day -> days.computeIfAbsent(day, _ -> DaySum.blank(day, zone));
        stored.entries()
                .forEach(entry -> sumOf.apply(LocalDate.parse(entry.day())).add(entry.payer(), entry.used()));
        uses.deal(jobs, now, run -> daysOf(run, zone).stream().map(sumOf).toList());
        return days.values().stream()
                .flatMap(day -> day.cells().entrySet().stream()
                        .map(cell -> new Entry(day.span().day().toString(), cell.getKey(), cell.getValue())))
                .toList();
    }

    private static List<LocalDate> daysOf(JobUse run, ZoneId zone) {
        LocalDate last = LocalDate.ofInstant(run.started().plus(run.elapsed()), zone);
        return LocalDate.ofInstant(run.started(), zone)
                .datesUntil(last.plusDays(1))
                .toList();
    }
}
