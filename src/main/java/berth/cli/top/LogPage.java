package berth.cli.top;

import berth.engine.Overview;
import berth.model.JobState;
import berth.model.Text;
import berth.view.text.Row;
import berth.view.text.Tint;
import berth.view.text.Widths;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One job's output, under a line that says whose it is and a line that says where it is. */
record LogPage(Page.Log log, ZoneId zone, Area area) {
    private static final int HEADING = 2;

    static int textHeight(Area area) {
        return Math.max(0, area.height() - HEADING);
    }

    static boolean runsOffTheEdge(Page.Log log, Area area) {
        return visible(log, area).anyMatch(row -> row.width() - log.left() > area.width());
    }

    List<Row> draw() {
        var rows = new ArrayList<>(List.of(title(), place()));
        if (log.lines().rows().isEmpty()) {
            rows.addAll(area.paragraph(whyEmpty(), Tint.PLAIN));
        }
        visible(log, area).forEach(row -> rows.add(row.from(log.left())));
        return rows;
    }

    private static Stream<Row> visible(Page.Log log, Area area) {
        int height = textHeight(area);
        return log.lines().rows().stream()
                .skip(log.top(height) - log.lines().first())
                .limit(height);
    }

    private Row title() {
        Overview.Entry job = log.job();
        JobState state = job.status().state();
        Tint tint = state == JobState.RUNNING || state == JobState.COMPLETED
                ? Tint.GREEN
                : state.isFinal() ? Tint.RED : Tint.YELLOW;
        return Row.of("job " + job.status().name() + " " + job.name(), Tint.BOLD)
                .and(" (" + job.user() + ")", Tint.PLAIN)
                .endingIn(Row.of(state.name(), tint), area.screen());
    }

    /** A rule that carries the file's path, or its name where that is too long. */
    private Row place() {
        String rule = area.sign("─", "-");
        long below = log.lines().first() + log.lines().rows().size() - log.top(textHeight(area)) - textHeight(area);
        String position = log.first() == null || below <= 0 ? "" : " " + Text.count(below, "line") + " below";
        String path = log.path()
                .map(whole -> Widths.of(Text.printable(whole)) + position.length() < area.width()
                        ? whole
                        : whole.substring(whole.lastIndexOf('/') + 1))
                .map(shown -> shown + " ")
                .orElse("");
        Row start = Row.of(path, Tint.DIM);
        return start.and(rule.repeat(Math.max(0, area.width() - start.width() - position.length())), Tint.DIM)
                .and(position, Tint.YELLOW);
    }

    private String whyEmpty() {
        JobState state = log.job().status().state();
        if (state == JobState.PENDING) {
            return "It is waiting: " + JobListings.why(log.job(), zone) + ".";
        }
        if (log.path().isPresent()) {
            return log.lines().readable() ? "Nothing has been written." : "The file is missing, or cannot be read.";
        }
        return state.isFinal()
                ? "It left no file of output, or it is another user's."
                : "Its output goes to the srun or salloc that started it, or it is another user's.";
    }
}
