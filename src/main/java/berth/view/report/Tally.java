package berth.view.report;

import berth.engine.Uses;
import berth.model.JobState;
import berth.usage.JobUse;
import berth.usage.Totals;
import berth.usage.verdict.Verdict;
import berth.usage.verdict.Verdicts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Sums runs as they come, and keeps only the most wasteful of them whole. */
public final class Tally {
    private static final int MOST_WASTEFUL = 10;

    /** The most idle GPU time first, and among equals the most idle CPU time. */
    private static final Comparator<Entry> BY_WASTE = Comparator.<Entry>comparingDouble(entry -> entry.totals.gpuIdle())
            .thenComparingDouble(entry -> entry.totals.cpuIdle())
            .reversed();

    /** @param faults the codes of its warnings and advice */
    record Entry(JobUse job, Totals totals, List<String> faults) {}

    private final Timeline timeline = new Timeline();
    private final List<Entry> wasteful = new ArrayList<>();
    private final Map<@Nullable JobState, Integer> states =
            new TreeMap<>(Comparator.nullsLast(Comparator.<JobState>naturalOrder()));
    private final Map<String, Integer> verdicts = new TreeMap<>();
    private Totals totals = Totals.NONE;
    private boolean simulated;
    private int waiting;
    private int neverRan;

    public void add(Uses page) {
        waiting += page.waiting();
        neverRan += page.neverRan();
        page.jobs().forEach(this::add);
    }

    private void add(JobUse job) {
        List<Verdict> found = Verdicts.on(job);
        var entry = new Entry(
                job,
                Totals.of(job),
                found.stream()
                        .filter(verdict -> verdict.level().isFault())
                        .map(Verdict::code)
                        .toList());
        totals = totals.plus(entry.totals);
        simulated |= job.grant().simulated();
        states.merge(job.state(), 1, Integer::sum);
        found.forEach(verdict -> verdicts.merge(verdict.code(), 1, Integer::sum));
        timeline.add(job);
        if (!entry.faults.isEmpty()) {
            wasteful.add(entry);
            wasteful.sort(BY_WASTE);
            wasteful.subList(Math.min(wasteful.size(), MOST_WASTEFUL), wasteful.size())
                    .clear();
        }
    }

    Totals totals() {
        return totals;
    }

    Timeline timeline() {
        return timeline;
    }

    /** Only runs with a warning or advice, since a long job that works well is still idle now and then. */
    List<Entry> wasteful() {
        return wasteful;
    }

    /** How many runs are in each, by its name. */
    Map<String, Integer> states() {
        var named = new LinkedHashMap<String, Integer>();
        states.forEach((state, count) -> named.put(nameOf(state), count));
        return named;
    }

    static String nameOf(@Nullable JobState state) {
        return Objects.toString(state, "UNKNOWN");
    }

    /** How many runs got each code. */
    Map<String, Integer> verdicts() {
        return verdicts;
    }

    int runs() {
        return states.values().stream().mapToInt(Integer::intValue).sum();
    }

    boolean simulated() {
        return simulated;
    }

    public int waiting() {
        return waiting;
    }

    public int neverRan() {
        return neverRan;
    }
}
