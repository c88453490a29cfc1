package berth.web.jobs;

import berth.engine.UseQuery;
import berth.engine.Uses;
import berth.usage.JobUse;
import berth.usage.verdict.ArrayVerdicts;
import berth.usage.verdict.Verdict;
import berth.view.Html;
import berth.view.report.JobSheet;
import berth.view.report.SheetMarkup;
import berth.view.report.SumSheet;
import berth.view.report.Tally;
import berth.web.CachedTarget;
import berth.web.Widgets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What {@code berth report} says of a job: its figures, verdicts and plots. */
record UsePart(CachedTarget target) {
    /** Every task's record is read for it. */
    private static final Duration FOR_AN_ARRAY = Duration.ofSeconds(15);

    /** {@code run} counts from 1; the default is the last. */
    Html of(RequestedJob job, Optional<String> run) {
        if (!job.isArray()
                && job.first().started() == null
                && job.first().status().restarts() == 0) {
            return Html.EMPTY;
        }
        UseQuery query = UseQuery.of(job.ref());
        List<Uses> pages = target.cached(
                List.of(query, job.isOver()),
                job.isArray() ? FOR_AN_ARRAY : Duration.ZERO,
                engine -> Uses.pages(engine, query).toList());
        List<JobUse> runs = pages.stream().flatMap(page -> page.jobs().stream()).toList();
        return Html.all(List.of(
                Html.when(!runs.isEmpty(), () -> job.isArray() ? ofArray(query, pages, runs) : ofRun(job, runs, run)),
                Widgets.remarks(pages.getFirst().notes())));
    }

    private Html ofRun(RequestedJob job, List<JobUse> runs, Optional<String> wanted) {
        JobUse shown = runs.stream()
                .filter(run -> wanted.equals(Optional.of(number(run))))
                .findFirst()
                .orElse(runs.getLast());
        return Html.of(
                "%s%s%s",
                Html.when(
                        runs.size() > 1,
                        () -> Html.of(
                                "<div><nav class=\"tabs\" aria-label=\"Runs\">%s</nav></div>",
                                Html.each(
                                        runs,
                                        run -> Widgets.tab(
                                                "Run " + number(run),
                                                JobWords.link(job.ref()).with("run", number(run)),
                                                run.restarts() == shown.restarts())))),
                SheetMarkup.of(new JobSheet(shown, target.zone()).sheet(List.of(), false)),
                Html.when(
                        shown.grant().simulated() && !shown.gpus().isEmpty(),
                        () -> Widgets.remarks(List.of("simulated GPUs have no readings, so they have no plots"))));
    }

    private Html ofArray(UseQuery query, List<Uses> pages, List<JobUse> runs) {
        var tally = new Tally();
        pages.forEach(tally::add);
        List<Verdict> verdicts = ArrayVerdicts.on(runs, tally.waiting() + tally.neverRan());
        return SheetMarkup.of(new SumSheet(tally, target.zone()).sheet("", query, verdicts));
    }

    private static String number(JobUse run) {
        return Integer.toString(run.restarts() + 1);
    }
}
