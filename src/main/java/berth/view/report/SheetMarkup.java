package berth.view.report;

import static java.util.Objects.requireNonNullElse;

import berth.model.Text;
import berth.usage.verdict.Change;
import berth.usage.verdict.Verdict;
import berth.view.Html;
import berth.view.text.Cell;
import berth.view.text.Column;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** A sheet's content as markup, for its own page and for the portal's. */
public final class SheetMarkup {
    /** Beside this class. */
    public static final String STYLES = "sheet.css";

    private SheetMarkup() {}

    /** Without its title, and the lines under that. */
    public static Html of(Sheet sheet) {
        return Html.all(List.of(
                figures(sheet.figures()),
                Html.when(
                        !sheet.verdicts().isEmpty(),
                        () -> Html.of(
                                "<section><h2>Verdicts</h2><ul class=\"verdicts\">%s</ul></section>\n",
                                Html.each(sheet.verdicts(), SheetMarkup::verdict))),
                Html.each(sheet.panels(), panel -> panel(panel, sheet.span())),
                Html.each(sheet.listings(), SheetMarkup::listing),
                Html.each(sheet.notes(), note -> Html.of("<p class=\"remark\">%s</p>\n", note))));
    }

    public static Html figures(List<Sheet.Figure> figures) {
        return Html.of("<dl class=\"figures\">%s</dl>\n", Html.each(figures, SheetMarkup::figure));
    }

    private static Html figure(Sheet.Figure figure) {
        return Html.of(
                "<div><dt>%s</dt><dd><b>%s</b> <span>%s</span></dd></div>\n",
                figure.label(), requireNonNullElse(figure.value(), "-"), figure.detail());
    }

    private static Html verdict(Verdict verdict) {
        return Html.of(
                "<li class=\"%s\"><div><p class=\"tag\"><b>%s</b> %s</p><p class=\"message\">%s</p>%s</div>%s</li>\n",
                Text.word(verdict.level()),
                Text.word(verdict.level()),
                verdict.code(),
                verdict.message(),
                verdict.help() == null ? Html.EMPTY : Html.of("<p class=\"help\">%s</p>", verdict.help()),
                verdict.changes().isEmpty()
                        ? Html.EMPTY
                        : Html.of(
                                "<div class=\"changes\">%s</div>", Html.each(verdict.changes(), SheetMarkup::change)));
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

    public static <T> Html listing(Sheet.Listing<T> listing) {
        return Html.of("<section><h2>%s</h2>%s</section>\n", listing.title(), table(listing.columns(), listing.rows()));
    }

    public static <T> Html table(List<Column<T>> columns, List<T> rows) {
        Function<T, Html> cells = row -> Html.each(
                columns,
                column -> Html.of(
                        "<td class=\"%s\">%s</td>",
                        side(column), cell(column.cell().apply(row))));
        return Html.of(
                "<div class=\"table\"><table><tr>%s</tr>\n%s</table></div>",
                Html.each(columns, column -> Html.of("<th class=\"%s\">%s</th>", side(column), column.title())),
                Html.each(rows, row -> Html.of("<tr>%s</tr>\n", cells.apply(row))));
    }

    private static String side(Column<?> column) {
        return column.alignedRight() ? "right" : "left";
    }

    public static Html cell(Cell cell) {
        return Html.of("<span class=\"%s\">%s</span>", Text.word(cell.tint()), cell.text());
    }
}
