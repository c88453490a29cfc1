package berth.slurm.table;

import berth.model.Problem;
import berth.model.Text;
import java.util.Arrays;

/** Fits a value to a column. Slurm counts bytes, not characters. A width of zero leaves the value as it is. */
public record Cell(int width, boolean alignRight) {
    public static final int WIDEST = 10_000;
    private static final int MOST_IN_A_LINE = 1000;

    public Cell {
        if (width > WIDEST) {
            throw new Problem("a column may be " + WIDEST + " characters wide at most");
        }
    }

    /** A line is made whole before it is printed. */
    static void checkCount(long columns) {
        if (columns > MOST_IN_A_LINE) {
            throw new Problem("a format may have " + MOST_IN_A_LINE + " columns at most");
        }
    }

    /** A negative width aligns to the left. */
    static Cell signed(int width) {
        return new Cell(Math.abs(width), width > 0);
    }

    /** Cuts what is too long, as squeue and sinfo do. */
    public String cut(String value) {
        return fit(value, "");
    }

    /** Ends what is too long with "+", as sacct does. */
    public String abridge(String value) {
        return fit(value, "+");
    }

    /** Leaves what is too long whole. */
    public String pad(String value) {
        return pad(value, bytesIn(value));
    }

    /** As {@link #pad} or {@link #cut}, but makes no string: a long queue has many cells. */
    void append(StringBuilder text, String value, boolean spills) {
        int room = width == 0 ? 0 : width - bytesIn(value);
        if (room < 0) {
            text.append(spills ? value : cut(value));
        } else if (alignRight) {
            text.repeat(' ', room).append(value);
        } else {
            text.append(value).repeat(' ', room);
        }
    }

    private String fit(String value, String mark) {
        if (width == 0) {
            return value;
        }
        int length = bytesIn(value);
        if (length <= width) {
            return pad(value, length);
        }
        int kept = width - mark.length();
        return (length == value.length()
                        ? value.substring(0, kept)
                        : Text.decode(Arrays.copyOf(Text.encode(value), kept)))
                + mark;
    }

    private String pad(String value, int length) {
        String padding = " ".repeat(Math.max(0, width - length));
        return alignRight ? padding + value : value + padding;
    }

    private static int bytesIn(String value) {
        for (int i = 0; i < value.length(); i++) {
            if (value.charAt(i) > 0x7F) {
                return Text.encode(value).length;
            }
        }
        return value.length();
    }
}
