package berth.cli.top;

import berth.model.Text;
import berth.view.text.Cell;
import berth.view.text.Column;
import berth.view.text.Row;
import berth.view.text.Screen;
import berth.view.text.Table;
import berth.view.text.Tint;
import berth.view.text.Widths;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A rectangle to draw in, and what can be drawn there. */
record Area(Screen screen, int height) {
    int width() {
        return screen.width();
    }

    Area withWidth(int columns) {
        return new Area(screen.withWidth(Math.max(0, columns)), height);
    }

    Area withHeight(int rows) {
        return new Area(screen, Math.max(0, rows));
    }

    String sign(String unicode, String ascii) {
        return screen.unicode() ? unicode : ascii;
    }

    /** A bar and the rest of its track, for a part from 0 to 1. It is blank for one that is unknown. */
    Row gauge(Optional<Double> part, int columns, Tint tint) {
        int length = Math.max(0, columns);
        return part.map(known -> Math.clamp(Math.round(known * length), 0, length))
                .map(filled -> Row.of(sign("━", "=").repeat(filled), tint)
                        .and(sign("─", "-").repeat(length - filled), Tint.DIM))
                .orElse(Row.BLANK.paddedTo(length));
    }

    /** The phrases that fit, from the first on, with a dot between each two. */
    Row phrases(List<Row> phrases) {
        Row line = Row.BLANK;
        for (Row phrase : phrases) {
            Row longer = line.cells().isEmpty()
                    ? phrase
                    : line.and(sign(" · ", " | "), Tint.DIM).and(phrase);
            if (longer.width() > width() && !line.cells().isEmpty()) {
                break;
            }
            line = longer;
        }
        return line;
    }

    /** The titles, and then a row for each item. The first title names the table, and the others stand back. */
    <T> List<Row> table(List<Column<T>> columns, List<T> items) {
        List<List<Cell>> lines = new Table<>(columns).layOut(items, screen);
        List<Cell> titles = lines.getFirst();
        Row heading = Row.of(titles.getFirst());
        for (Cell title : titles.subList(1, titles.size())) {
            heading = heading.and(title.text(), Tint.DIM);
        }
        return Stream.concat(Stream.of(heading), lines.stream().skip(1).map(cells -> new Row(cells, false)))
                .toList();
    }

    /** Broken between words. */
    List<Row> paragraph(String text, Tint tint) {
        var rows = new ArrayList<Row>();
        String line = "";
        for (String word : Text.words(Text.printable(text), ' ')) {
            if (!line.isEmpty() && Widths.of(line) + 1 + Widths.of(word) > width()) {
                rows.add(Row.of(line, tint));
                line = "";
            }
            line = line.isEmpty() ? word : line + " " + word;
        }
        rows.add(Row.of(line, tint));
        return rows;
    }

    /** Exactly as many rows as it is high, and none too wide. */
    List<Row> filledWith(List<Row> rows) {
        return Stream.concat(rows.stream().map(row -> row.clippedTo(screen)), Stream.generate(() -> Row.BLANK))
                .limit(height)
                .toList();
    }
}
