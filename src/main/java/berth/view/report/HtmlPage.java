package berth.view.report;

import static java.util.Objects.requireNonNullElse;

import berth.usage.verdict.Change;
import berth.usage.verdict.Verdict;
import berth.view.Html;
import berth.view.text.Cell;
import berth.view.text.Column;
import java.time.Duration;
import java.util.Locale;

/** A sheet as one page, which has no script and loads nothing. */
public final class HtmlPage {
    private HtmlPage() {}

    public static String of(Sheet sheet, String written) {
        return Html.of(
                        """
                        <!DOCTYPE html>
                        <html lang="en">
                        <head>
                        <meta charset="utf-8">
                        <meta name="viewport" content="width=device-width, initial-scale=1">
                        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
                        <title>%s - berth report</title>
                        <style>
                        %s</style>
                        </head>
                        <body>
                        <header><p class="brand">berth report</p><h1><bdi>%s</bdi> %s</h1>%s</header>
                        <main>
                        <dl class="figures">%s</dl>
                        %s%s%s%s</main>
                        <footer>Written %s. A line is the mean, or for memory the peak; a pale area reaches the peak; \
                        a gap was not measured.</footer>
                        </body>
                        </html>
                        """,
                        sheet.title(),
                        Html.resource(HtmlPage.class, "report.css"),
                        sheet.title(),
                        sheet.state() == null ? Html.EMPTY : cell(sheet.state()),
                        Html.each(sheet.about(), about -> Html.of("<p>%s</p>", about)),
                        Html.each(sheet.figures(), HtmlPage::figure),
                        sheet.verdicts().isEmpty()
                                ? Html.EMPTY
                                : Html.of(
                                        "<section><h2>Verdicts</h2><ul class=\"verdicts\">%s</ul></section>\n",
                                        Html.each(sheet.verdicts(), HtmlPage::verdict)),
                        Html.each(sheet.panels(), panel -> panel(panel, sheet.span())),
                        Html.each(sheet.listings(), HtmlPage::listing),
                        Html.each(sheet.notes(), note -> Html.of("<p class=\"remark\">%s</p>\n", note)),
                        written)
                .toString();
    }

    private static Html figure(Sheet.Figure figure) {
        return Html.of(
                "<div><dt>%s</dt><dd><b>%s</b> <span>%s</span></dd></div>\n",
                figure.label(), requireNonNullElse(figure.value(), "-"), figure.detail());
    }

    private static Html verdict(Verdict verdict) {
        return Html.of(
                "<li class=\"%s\"><div><p class=\"tag\"><b>%s</b> %s</p><p class=\"message\">%s</p>%s</div>%s</li>\n",
                VerdictText.level(verdict),
                VerdictText.level(verdict),
                verdict.code(),
                verdict.message(),
                verdict.help() == null ? Html.EMPTY : Html.of("<p class=\"help\">%s</p>", verdict.help()),
                verdict.changes().isEmpty()
                        ? Html.EMPTY
                        : Html.of("<div class=\"changes\">%s</div>", Html.each(verdict.changes(), HtmlPage::change)));
    }

    private static Html change(Change change) {
        return Html.of(
                "%s%s",
                change.from() == null ? Html.EMPTY : Html.of("<del>%s</del>", change.from()),
                change.to() == null ? Html.EMPTY : Html.of("<ins>%s</ins>", change.to()));
    }

    private static Html panel(Sheet.Panel panel, Duration span) {
        return Html.of(
                "<section><h2>%s <small>%s</small></h2><div class=\"plots\">%s</div></section>\n",
                panel.title(), panel.detail(), Html.each(panel.plots(), plot -> new SvgPlot(plot, span).markup()));
    }

    private static <T> Html listing(Sheet.Listing<T> listing) {
        return Html.of(
                "<section><h2>%s</h2><div class=\"table\"><table><tr>%s</tr>\n%s</table></div></section>\n",
                listing.title(),
                Html.each(
                        listing.columns(), column -> Html.of("<th class=\"%s\">%s</th>", side(column), column.title())),
                Html.each(
                        listing.rows(),
                        row -> Html.of(
                                "<tr>%s</tr>\n",
                                Html.each(
                                        listing.columns(),
                                        column -> Html.of(
                                                "<td class=\"%s\">%s</td>",
                                                side(column), cell(column.cell().apply(row)))))));
    }

    private static String side(Column<?> column) {
        return column.alignedRight() ? "right" : "left";
    }

    private static Html cell(Cell cell) {
        return Html.of("<span class=\"%s\">%s</span>", cell.tint().name().toLowerCase(Locale.ROOT), cell.text());
    }
}
