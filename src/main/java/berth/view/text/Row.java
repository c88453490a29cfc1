package berth.view.text;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One line of the screen. */
public record Row(List<Cell> cells, boolean highlighted) {
    public static final Row BLANK = of();

    /** Marks that would reorder or break the line, or change the width of the character before them. */
    private static final Pattern DISRUPTIVE = Pattern.compile("[\\p{Cf}\\p{Zl}\\p{Zp}\\uFE00-\\uFE0F]");

    private static final Pattern BEYOND_ASCII = Pattern.compile("\\P{ASCII}");

    public Row {
        cells = List.copyOf(cells);
    }

    public static Row of(Cell... cells) {
        return new Row(List.of(cells), false);
    }

    public static Row of(String text, Tint tint) {
        return of(new Cell(text, tint));
    }

    public Row and(String text, Tint tint) {
        return and(of(text, tint));
    }

    public Row and(Row more) {
        return new Row(Stream.concat(cells.stream(), more.cells.stream()).toList(), highlighted);
    }

    public Row highlight() {
        return new Row(cells, true);
    }

    public int width() {
        return cells.stream().mapToInt(Cell::width).sum();
    }

    public String text() {
        return cells.stream().map(Cell::text).collect(joining());
    }

    public Row paddedTo(int columns) {
        return and(" ".repeat(Math.max(0, columns - width())), Tint.PLAIN);
    }

    /** No wider than the screen, and ending in a mark if words were cut. */
    public Row clippedTo(Screen screen) {
        if (width() <= screen.width()) {
            return this;
        }
        String shown = screen.clip(text().stripTrailing(), screen.width());
        var kept = new ArrayList<Cell>();
        int from = 0;
        for (Cell cell : cells) {
            int to = Math.min(shown.length(), from + cell.text().length());
            kept.add(new Cell(shown.substring(from, to), cell.tint()));
            from = to;
        }
        return new Row(kept, highlighted);
    }

    /** As wide as the screen, with {@code end} at the right edge. This part is cut to make room. */
    public Row endingIn(Row end, Screen screen) {
        int room = Math.max(0, screen.width() - end.width());
        return clippedTo(screen.withWidth(Math.max(0, room - 2)))
                .paddedTo(room)
                .and(end)
                .clippedTo(screen);
    }

    /** Without its first columns. A wide character that would be cut in half becomes a space. */
    public Row from(int column) {
        var kept = new ArrayList<Cell>();
        int skip = column;
        for (Cell cell : cells) {
            String skipped = Widths.prefix(cell.text(), skip);
            String rest = cell.text().substring(skipped.length());
            skip -= Widths.of(skipped);
            if (skip > 0 && !rest.isEmpty()) {
                rest = " " + rest.substring(rest.offsetByCodePoints(0, 1));
                skip = 0;
            }
            kept.add(new Cell(rest, cell.tint()));
        }
        return new Row(kept, highlighted);
    }

    /** For a terminal. A highlight is reverse video, which is no colour and so is kept under NO_COLOR. */
    public String paint(Screen screen) {
        String painted = highlighted
                ? "\033[7m" + paddedTo(screen.width()).text() + "\033[0m"
                : cells.stream().map(screen::paint).collect(joining()).stripTrailing();
        return screen.unicode() ? masked(painted, DISRUPTIVE) : masked(painted, BEYOND_ASCII);
    }

    private static String masked(String text, Pattern unwanted) {
        return unwanted.matcher(text).replaceAll(found -> "?".repeat(Widths.of(found.group())));
    }
}
