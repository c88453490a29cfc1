package berth.cli.report;

import berth.cli.text.Cell;
import berth.cli.text.Column;
import berth.usage.verdict.Verdict;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A report's content, which {@link TextPage} and {@link HtmlPage} each lay out. Its text may be anyone's.
 *
 * @param state null for a sum of jobs
 * @param about lines under the title
 * @param span the time that the plots cover
 */
record Sheet(
        String title,
        @Nullable Cell state,
        List<String> about,
        List<Figure> figures,
        List<Verdict> verdicts,
        Duration span,
        List<Panel> panels,
        List<Listing<?>> listings,
        List<String> notes) {
    /** @param value null if it is unknown */
    record Figure(String label, @Nullable String value, String detail) {}

    /** The plots of one GPU, or of the host. */
    record Panel(String title, String detail, List<Plot> plots) {}

    record Listing<T>(String title, List<Column<T>> columns, List<T> rows) {}
}
