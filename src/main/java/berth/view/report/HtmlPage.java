package berth.view.report;

import berth.view.Html;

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
                        %s%s</style>
                        </head>
                        <body>
                        <header><p class="brand">berth report</p><h1><bdi>%s</bdi> %s</h1>%s</header>
                        <main>
                        %s</main>
                        <footer>Written %s. A line is the mean, or for memory the peak; a pale area reaches the peak; \
                        a gap was not measured.</footer>
                        </body>
                        </html>
                        """,
                        sheet.title(),
                        Html.resource(HtmlPage.class, SheetMarkup.STYLES),
                        Html.resource(HtmlPage.class, "report.css"),
                        sheet.title(),
                        sheet.state() == null ? Html.EMPTY : SheetMarkup.cell(sheet.state()),
                        Html.each(sheet.about(), about -> Html.of("<p>%s</p>", about)),
                        SheetMarkup.of(sheet),
                        written)
                .toString();
    }
}
