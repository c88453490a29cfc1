package berth.view.report;

import static java.util.stream.Collectors.joining;

import berth.engine.Engine;
import berth.engine.SumQuery;
import berth.engine.UseQuery;
import berth.engine.Uses;
import berth.model.JobRef;
import berth.model.Problem;
import berth.sweep.tree.Provenance;
import berth.usage.JobUse;
import berth.usage.verdict.ArrayVerdicts;
import berth.usage.verdict.Verdict;
import berth.view.WithTree;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Asks an engine for each kind of report.
 *
 * @param run which of a job's, from 1; null for the last
 */
public record Reports(
        Engine engine,
        Consumer<String> warnings,
        ZoneId zone,
        @Nullable Integer run) {
    /** A report in each of its forms. */
    public record Report(Sheet sheet, Object json) {
        public Report with(Optional<Provenance> tree) {
            return new Report(
                    sheet.alsoAbout(tree.map(Provenance::sentences).orElse(List.of())),
                    new WithTree(json, tree.orElse(null)));
        }
    }

    public Report breakdown(SumQuery query) {
        refuseRun();
        var breakdown = new Breakdown(query, engine.sums(query));
        breakdown.sums().notes().forEach(warnings);
        return new Report(breakdown.sheet(), breakdown.json());
    }

    public Report ofPeriod(UseQuery query) {
        refuseRun();
        var tally = new Tally();
        pages(query).forEach(tally::add);
        return new Report(
                new SumSheet(tally, zone).sheet("Jobs of " + query.user(), query, List.of()),
                SumJson.of(query, tally, List.of()));
    }

    public Report ofJob(UseQuery query, JobRef named) {
        List<Uses> pages = pages(query).toList();
        List<JobUse> runs = pages.stream().flatMap(page -> page.jobs().stream()).toList();
        var tally = new Tally();
        pages.forEach(tally::add);
        if (runs.isEmpty()) {
            throw new Problem("job " + named + whyNothingRan(query, tally));
        }
        boolean array = named.tasks() == null
                ? runs.getFirst().job().startsWith(named.id() + "_")
                : named.tasks().size() > 1;
        if (!array) {
            if (isBounded(query)) {
                warnings.accept("--since and --until do not cut a job's report, which covers its whole run");
            }
            JobUse chosen = chosen(runs);
            List<JobUse> others = runs.stream()
                    .filter(other -> other.restarts() != chosen.restarts())
                    .toList();
            return new Report(
                    new JobSheet(chosen, zone).sheet(others, tally.waiting() > 0), JobJson.of(chosen, runs.size()));
        }
        refuseRun();
        List<Verdict> verdicts = ArrayVerdicts.on(runs, tally.waiting() + tally.neverRan());
        String title = "Array " + named + ": " + runs.getFirst().request().name();
        return new Report(new SumSheet(tally, zone).sheet(title, query, verdicts), SumJson.of(query, tally, verdicts));
    }

    private Stream<Uses> pages(UseQuery query) {
        return Uses.pages(engine, query).peek(page -> page.notes().forEach(warnings));
    }

    private String whyNothingRan(UseQuery query, Tally tally) {
        if (tally.waiting() > 0) {
            return " has not started, so it has used nothing; `berth squeue` says why it waits";
        }
        return tally.neverRan() > 0 || !isBounded(query)
                ? " ended without starting, so it used nothing"
                : " did not run in that period; leave out --since and --until";
    }

    private JobUse chosen(List<JobUse> runs) {
        if (run == null) {
            return runs.getLast();
        }
        int wanted = run;
        return runs.stream()
                .filter(each -> each.restarts() + 1 == wanted)
                .findFirst()
                .orElseThrow(() -> new Problem("job %s has no run %d; give one of: %s"
                        .formatted(
                                runs.getFirst().job(),
                                wanted,
                                runs.stream()
                                        .map(each -> Integer.toString(each.restarts() + 1))
                                        .collect(joining(", ")))));
    }

    private void refuseRun() {
        if (run != null) {
            throw new Problem("--run picks a run of one job; name a job, or one task such as 12_3");
        }
    }

    private static boolean isBounded(UseQuery query) {
        return query.since() != null || query.until() != null;
    }
}
