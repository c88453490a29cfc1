package berth.view.text;

import berth.model.Caller;
import berth.os.Window;

/**
 * What standard output can show.
 *
 * @param width in columns; {@link #UNLIMITED} for a pipe or a file, where nothing should be cut
 * @param unicode whether the locale is UTF-8, so that blocks and other signs outside ASCII may be drawn
 */
public record Screen(int width, boolean colour, boolean unicode) {
    public static final int UNLIMITED = Integer.MAX_VALUE;
    public static final Screen PLAIN = new Screen(UNLIMITED, false, false);

    /** COLUMNS, where it is exported, sets the width of a pipe too. */
    public static Screen of(Caller caller) {
        boolean terminal = caller.terminals().output();
        int width = caller.variable("COLUMNS")
                .filter(columns -> columns.matches("[1-9]\\d{0,3}"))
                .map(Integer::parseInt)
                .orElseGet(() -> terminal ? Window.columns().orElse(UNLIMITED) : UNLIMITED);
        boolean colour = terminal
                && caller.variable("NO_COLOR").isEmpty()
                && !caller.variable("TERM").orElse("dumb").equals("dumb");
        boolean unicode = caller.variable("LC_ALL")
                .or(() -> caller.variable("LC_CTYPE"))
                .or(() -> caller.variable("LANG"))
                .filter(locale -> locale.matches("(?i).*utf-?8.*"))
                .isPresent();
        return new Screen(width, colour, unicode);
    }

    public Screen withWidth(int columns) {
        return new Screen(columns, colour, unicode);
    }

    /** The cell's text, in its tint if colour is wanted. */
    public String paint(Cell cell) {
        return colour ? cell.tint().around(cell.text()) : cell.text();
    }

    /** At most so many columns of printable text, ending in a mark if any was cut. */
    public String clip(String text, int columns) {
        if (Widths.of(text) <= columns) {
            return text;
        }
        return columns <= 0 ? "" : Widths.prefix(text, columns - 1) + (unicode ? "…" : "~");
    }
}
