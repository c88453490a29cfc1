package berth.web.jobs;

import berth.advice.why.Postmortem;
import berth.engine.JobStatus;
import berth.model.JobState;
import berth.view.Html;
import berth.view.report.SheetMarkup;
import berth.view.text.Cell;
import berth.view.text.Screen;
import berth.view.why.WhyLines;
import berth.web.CachedTarget;
import berth.web.Widgets;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** What {@code berth why} says of a job that waits or has ended badly. */
record WhyPart(CachedTarget target) {
    /** It plays the queue forward many times. */
    private static final Duration WORTH_KEEPING = Duration.ofSeconds(5);

    Html of(RequestedJob job) {
        Set<JobState> states =
                job.entries().stream().map(each -> each.status().state()).collect(Collectors.toSet());
        if (!job.isArray() && !needsExplaining(job.first().status())) {
            return Html.EMPTY;
        }

        Postmortem postmortem = target.cached(
                List.of(Postmortem.class, job.ref(), states, job.first().held()),
                WORTH_KEEPING,
                _ -> job.postmortem(target));
        return Widgets.card(
                job.isArray() ? "How its tasks fare" : job.isOver() ? "Why it ended" : "Why it waits",
                Html.EMPTY,
                Html.of(
                        "<div id=\"why\" class=\"padded\">%s</div>",
                        Html.each(
                                WhyLines.of(postmortem, target.venue().caller(), Screen.PLAIN),
                                part -> markup(part, job.isOwn(target) && job.isArray()))));
    }

    private static boolean needsExplaining(JobStatus status) {
        return status.state() == JobState.COMPLETED
                ? status.end() != null && !status.end().failedSteps().isEmpty()
                : !status.state().holdsResources();
    }

    /** A lone job's page has its whole output. */
    private static Html markup(WhyLines.Part part, boolean withOutput) {
        return switch (part) {
            case WhyLines.Line(boolean isDetail, Cell words) ->
                Html.of(
                        "<p class=\"%s%s\">%s</p>",
                        words.tint().name().toLowerCase(Locale.ROOT),
                        isDetail ? " detail" : "",
                        Widgets.prose(words.text()));
            case WhyLines.Gap _ -> Html.of("<hr>");
            case WhyLines.Holders holders -> SheetMarkup.table(holders.columns(), holders.rows());
            case WhyLines.Output(String introduction, List<String> tail) ->
                Html.when(
                        withOutput,
                        () -> Html.of(
                                "<p>%s</p>%s",
                                introduction,
                                Html.when(
                                        !tail.isEmpty(),
                                        () -> Html.of(
                                                "<pre class=\"text\">%s</pre>", Html.lines(String.join("\n", tail))))));
        };
    }
}
