package berth.view.report;

import berth.usage.verdict.Verdict;
import berth.view.text.Cell;
import berth.view.text.Column;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A report's content, which {@link TextPage} and {@link HtmlPage} each lay out. Its text may be anyone's.
 *
 * @param state null for a sum of jobs
 * @param about lines under the title
 * @param span the time that the plots cover
 */
public record Sheet(
        String title,
        @Nullable Cell state,
        List<String> about,
        List<Figure> figures,
        List<Verdict> verdicts,
        Duration span,
        List<Panel> panels,
        List<Listing<?>> listings,
        List<String> notes) {
    /** {@code value} is null if it is unknown. */
    public record Figure(String label, @Nullable String value, String detail) {}

    /** The plots of one GPU, or of the host. */
    public record Panel(String title, String detail, List<Plot> plots) {}

    public record Listing<T>(String title, List<Column<T>> columns, List<T> rows) {}

    public Sheet alsoAbout(List<String> lines) {
        List<String> all = Stream.concat(about.stream(), lines.stream()).toList();
        return new Sheet(title, state, all, figures, verdicts, span, panels, listings, notes);
    }
}
