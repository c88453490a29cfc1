package berth.view.report;

import berth.engine.UseQuery;
import berth.model.JobState;
import berth.usage.Totals;
import berth.usage.verdict.Verdict;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What {@code berth report --json} prints for an array or a period. */
public record SumJson(
        String kind,
        @Nullable String array,
        @Nullable String user,
        @Nullable String since,
        @Nullable String until,
        boolean simulated,
        int runs,
        Map<String, Integer> states,
        int waiting,
        int neverRan,
        TotalsJson totals,
        List<Wasteful> mostWasteful,
        Map<String, Integer> verdictCounts,
        List<VerdictJson> verdicts) {
    record TotalsJson(
            double gpuSeconds,
            @Nullable Double gpuBusySeconds,
            @Nullable Double gpuIdleSeconds,
            double gpuUnmeasuredSeconds,
            @Nullable Double gpuIdlePercent,
            @Nullable Double energyJoules,
            double cpuHeldSeconds,
            @Nullable Double cpuUsedSeconds) {
        static TotalsJson of(Totals totals) {
            boolean known = totals.idlePercent().isPresent();
            return new TotalsJson(
                    JobJson.rounded(totals.gpuHeld()),
                    known ? JobJson.rounded(totals.gpuBusy()) : null,
                    known ? JobJson.rounded(totals.gpuIdle()) : null,
                    JobJson.rounded(totals.gpuUnmeasured()),
                    totals.idlePercent().map(JobJson::rounded).orElse(null),
                    totals.energy().map(JobJson::rounded).orElse(null),
                    JobJson.rounded(totals.cpuHeld()),
                    totals.cpuPercent().isPresent() ? JobJson.rounded(totals.cpuUsed()) : null);
        }
    }

    record Wasteful(
            String job,
            String name,
            @Nullable JobState state,
            double elapsedSeconds,
            TotalsJson totals,
            List<String> verdicts) {}

    public static SumJson of(UseQuery query, Tally tally, List<Verdict> verdicts) {
        return new SumJson(
                query.job() == null ? "period" : "array",
                Objects.toString(query.job(), null),
                query.user(),
                Objects.toString(query.since(), null),
                Objects.toString(query.until(), null),
                tally.simulated(),
                tally.runs(),
                tally.states(),
                tally.waiting(),
                tally.neverRan(),
                TotalsJson.of(tally.totals()),
                tally.wasteful().stream()
                        .map(entry -> new Wasteful(
                                entry.job().job(),
                                entry.job().request().name(),
                                entry.job().state(),
                                Totals.seconds(entry.job().elapsed()),
                                TotalsJson.of(entry.totals()),
                                entry.faults()))
                        .toList(),
                tally.verdicts(),
                VerdictJson.of(verdicts));
    }
}
