package berth.web.jobs;

import berth.advice.why.Postmortem;
import berth.engine.Explanation;
import berth.engine.JobStatus;
import berth.engine.Piece;
import berth.model.JobState;
import berth.view.Html;
import berth.view.report.SheetMarkup;
import berth.view.text.Cell;
import berth.view.text.Screen;
import berth.view.why.WhyLines;
import berth.web.Lookout;
import berth.web.Parts;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** What {@code berth why} says of a job that waits or has ended badly. */
record WhyPart(Lookout lookout) {
    /** It plays the queue forward many times. */
    private static final Duration WORTH_KEEPING = Duration.ofSeconds(5);

    Html of(Named job) {
        Set<JobState> states =
                job.entries().stream().map(each -> each.status().state()).collect(Collectors.toSet());
        if (!job.isArray() && !isPuzzling(job.first().status())) {
            return Html.EMPTY;
        }
        boolean own = job.first().user().equals(lookout.user());
        Postmortem postmortem = lookout.look(
                List.of(Postmortem.class, job.ref(), states, job.first().held()),
                WORTH_KEEPING,
                engine -> Postmortem.of(
                        engine.why(
                                new Explanation.Query(job.ref(), lookout.zone().getId())),
                        own ? engine::output : (_, _, _) -> Piece.NONE));
        return Parts.card(
                job.isArray() ? "How its tasks fare" : job.isOver() ? "Why it ended" : "Why it waits",
                Html.EMPTY,
                Html.of(
                        "<div id=\"why\" class=\"padded\">%s</div>",
                        Html.each(
                                WhyLines.of(postmortem, lookout.venue().caller(), Screen.PLAIN),
                                part -> markup(part, own && job.isArray()))));
    }

    private static boolean isPuzzling(JobStatus status) {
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
                        Parts.prose(words.text()));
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
