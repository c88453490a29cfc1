package berth.view.text;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/**
 * Rows in aligned columns, under their titles. On a narrow screen it drops columns until the rest can fit, and then
 * cuts the widest of those that allow it. If that is not enough, the lines are too long.
 */
public record Table<T>(List<Column<T>> columns) {
    private static final Cell GAP = Cell.of("  ");

    public Table {
        columns = List.copyOf(columns);
    }

    /** The titles and then each row, as lines that end in a newline and have no spaces before it. */
    public String render(List<T> rows, Screen screen) {
        var text = new StringBuilder();
        for (List<Cell> line : layOut(rows, screen)) {
            text.append(line.stream().map(screen::paint).collect(joining()).stripTrailing())
                    .append('\n');
        }
        return text.toString();
    }

    /** The same lines unpainted, with their padding as cells of its own, so that all are equally wide. */
    public List<List<Cell>> layOut(List<T> rows, Screen screen) {
        var strips = new ArrayList<Strip>();
        columns.forEach(column -> strips.add(new Strip(column, cells(column, rows))));
        fit(strips, screen.width());
        var lines = new ArrayList<List<Cell>>();
        for (int row = 0; row <= rows.size(); row++) {
            var line = new ArrayList<Cell>();
            for (Strip strip : strips) {
                if (!line.isEmpty()) {
                    line.add(GAP);
                }
                line.addAll(strip.padded(row, screen));
            }
            lines.add(line);
        }
        return lines;
    }

    /** Whether dropping and cutting columns is enough. */
    public boolean fits(List<T> rows, Screen screen) {
        return layOut(rows, screen).getFirst().stream().mapToInt(Cell::width).sum() <= screen.width();
    }

    private List<Cell> cells(Column<T> column, List<T> rows) {
        return Stream.concat(
                        Stream.of(new Cell(column.title(), Tint.BOLD)),
                        rows.stream().map(column.cell()))
                .toList();
    }

    private static void fit(List<Strip> strips, int room) {
        List<Strip> spare = strips.stream()
                .filter(strip -> strip.column.dropRank() > 0)
                .sorted(Comparator.comparingInt(strip -> -strip.column.dropRank()))
                .toList();
        for (Strip strip : spare) {
            if (total(strips, Strip::leastWidth) > room) {
                strips.remove(strip);
            }
        }
        for (int excess = total(strips, strip -> strip.width) - room; excess > 0; excess--) {
            strips.stream()
                    .filter(strip -> strip.width > strip.leastWidth())
                    .max(Comparator.comparingInt(strip -> strip.width))
                    .ifPresent(widest -> widest.width--);
        }
    }

    private static int total(List<Strip> strips, ToIntFunction<Strip> width) {
        return strips.stream().mapToInt(width).sum() + GAP.width() * Math.max(0, strips.size() - 1);
    }

    /** A column with its title and cells, and the width that it has been given. */
    private static final class Strip {
        final Column<?> column;
        final List<Cell> cells;
        int width;

        Strip(Column<?> column, List<Cell> cells) {
            this.column = column;
            this.cells = cells;
            this.width = cells.stream().mapToInt(Cell::width).max().orElseThrow();
        }

        int leastWidth() {
            return Math.min(width, column.leastWidth());
        }

        List<Cell> padded(int row, Screen screen) {
            Cell whole = cells.get(row);
            var shown = new Cell(screen.clip(whole.text(), width), whole.tint());
            Cell padding = Cell.of(" ".repeat(width - shown.width()));
            return column.alignedRight() ? List.of(padding, shown) : List.of(shown, padding);
        }
    }
}
