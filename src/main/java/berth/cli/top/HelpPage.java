package berth.cli.top;

import berth.model.Text;
import berth.view.text.Row;
import berth.view.text.Tint;
import java.util.ArrayList;
import java.util.List;

/** The keys, and what the less plain columns mean. */
final class HelpPage {
    private static final int MARGIN = 12;
    private static final String TEXT = """
            Up Down|Select a job, or scroll. Also k j, PgUp PgDn, and Home End or g G.
            Enter|Follow the job's log, or read why it waits. Also l.
            c|Cancel the job. It asks first.
            d|Show every device, on a page of its own.
            - +|Show more time in the graphs, or less.
            q Esc|Go back. From the main page, q quits.
            Ctrl-L|Draw the screen again.
            |
            Left Right|In a log, scroll sideways.
            End|In a log, follow the end again.
            e|In a log, switch between output and errors, if they are two files.
            |
            Graphs|From 0 to 100%, with the present on the right. A gap or a "-" is a missing reading.
            UTIL|The part of the time in which a GPU ran anything. A job's is the mean of its GPUs.
            CPUS|How many the job keeps busy, of those that it holds. MEMORY reads the same way.
            OUTSIDE|Processes on a GPU that belong to no job. One that computes keeps jobs off that GPU.
            """;

    private HelpPage() {}

    static int furthestScroll(Area area) {
        return Math.max(0, all(area).size() - area.height());
    }

    static List<Row> draw(int first, Area area) {
        return all(area).stream().skip(Math.min(first, furthestScroll(area))).toList();
    }

    private static List<Row> all(Area area) {
        var rows = new ArrayList<Row>();
        for (String line : TEXT.lines().toList()) {
            List<String> parts = Text.split(line, '|');
            Row term = Row.of(parts.getFirst(), Tint.BOLD);
            for (Row words : area.withWidth(area.width() - MARGIN).paragraph(parts.getLast(), Tint.PLAIN)) {
                rows.add(term.paddedTo(MARGIN).and(words));
                term = Row.BLANK;
            }
        }
        return rows;
    }
}
