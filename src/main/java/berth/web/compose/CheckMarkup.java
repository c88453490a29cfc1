package berth.web.compose;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import berth.advice.check.Examination;
import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Lines;
import berth.advice.check.Span;
import berth.device.Quantities;
import berth.engine.Trial;
import berth.json.Json;
import berth.model.Request;
import berth.model.Text;
import berth.view.Html;
import berth.view.check.FindingText;
import berth.view.check.GrantText;
import berth.web.Widgets;
import berth.web.Widgets.Tone;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What {@code berth check} makes of the draft: when it would start and with what, and its mistakes. */
record CheckMarkup(Examination examined) {
    private static final int LONGEST_QUOTE = 160;

    Html markup() {
        return Html.of(
                "<div id=\"verdict\">%s%s</div>",
                examined.trial().map(this::outlook).orElseGet(this::refusal),
                Html.when(
                        !examined.findings().isEmpty(),
                        () -> Html.of(
                                "<ul class=\"findings\">%s</ul>", Html.each(examined.findings(), this::finding))));
    }

    private Html refusal() {
        return Html.of(
                "<div class=\"outlook\">%s<p class=\"dim\">%s</p></div>",
                Widgets.badge(
                        examined.hasErrors() ? Tone.BAD : Tone.WARN,
                        examined.hasErrors() ? "Cannot be queued" : "Not tried"),
                FindingText.tally(examined, false));
    }

    private Html outlook(Trial trial) {
        Request.Array array = examined.subject().request().array();
        Map<String, String> rows =
                GrantText.rows(trial, examined.subject().caller().timeZone());
        String start = requireNonNull(rows.remove(GrantText.START));
        // A real Slurm's trial does not tell these, and the form beside it shows what is asked for.
        rows.values().removeIf(GrantText.UNKNOWN::equals);
        return Html.of(
                "<div class=\"outlook\">%s<p class=\"dim\">%s</p></div><dl class=\"grant\">%s</dl>%s",
                trial.startsAtOnce()
                        ? Widgets.badge(Tone.GOOD, "Would start now")
                        : Widgets.badge(
                                Tone.WARN,
                                trial.start() == null
                                        ? "Would wait"
                                        : "Would start in "
                                                + Quantities.briefDuration(
                                                        Duration.between(trial.taken(), trial.start()))),
                Stream.of(
                                trial.startsAtOnce() ? "" : "its start " + (trial.start() == null ? "" : "is ") + start,
                                examined.findings().isEmpty() ? "no findings" : FindingText.tally(examined, false),
                                array == null
                                        ? ""
                                        : "each of "
                                                + Text.count(array.indices().size(), "task") + " would get this")
                        .filter(part -> !part.isEmpty())
                        .collect(joining("; ")),
                Html.each(
                        List.copyOf(rows.entrySet()),
                        row -> Html.of("<div><dt>%s</dt><dd>%s</dd></div>", row.getKey(), row.getValue())),
                Widgets.remarks(Stream.concat(trial.notes().stream(), trial.remarks().stream())
                        .toList()));
    }

    private Html finding(Finding finding) {
        Fix fix = finding.fix();
        return Html.of(
                """
                <li class="%s"><div><p class="tag"><b>%s</b> %s %s</p><p class="message">%s</p>%s%s%s</div>%s</li>
                """,
                finding.isError() ? Tone.BAD : Tone.WARN,
                finding.isError() ? "error" : "warning",
                finding.code(),
                finding.place() instanceof Span span
                        ? Html.of(
                                "<a href=\"#script\" data-start=\"%s\" data-end=\"%s\" data-line=\"%s\">line %s</a>",
                                span.start(),
                                span.end(),
                                line(span).number(),
                                line(span).number())
                        : Html.EMPTY,
                Widgets.prose(finding.message()),
                finding.place() instanceof Span span ? quote(span) : Html.EMPTY,
                Html.each(finding.notes(), note -> Html.of("<p class=\"help\">%s</p>", Widgets.prose(note))),
                Html.when(
                        !finding.help().isEmpty(),
                        () -> Html.of("<p class=\"help\">%s</p>", Widgets.prose(finding.help()))),
                fix == null || fix.changes().size() < fix.edits().size()
                        ? Html.EMPTY
                        : Html.of(
                                "<button type=\"button\" class=\"small\" data-fix=\"%s\">Correct it</button>",
                                Text.decode(Json.write(fix.changes()))));
    }

    private Html quote(Span span) {
        Lines.Line line = line(span);
        String text = examined.subject().text();
        int start = Math.clamp(span.start(), line.start(), line.end());
        int end = Math.clamp(span.end(), start, line.end());
        return Html.when(
                line.text().length() <= LONGEST_QUOTE && !line.text().isBlank(),
                () -> Html.of(
                        "<pre>%s<mark>%s</mark>%s</pre>",
                        Html.lines(text.substring(line.start(), start)),
                        Html.lines(text.substring(start, end)),
                        Html.lines(text.substring(end, line.end()))));
    }

    private Lines.Line line(Span span) {
        return examined.subject().lines().at(span.start());
    }
}
