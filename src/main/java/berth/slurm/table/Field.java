package berth.slurm.table;

import java.util.Optional;
import java.util.function.Function;

/** One column of sacct, sstat, sshare or sacctmgr. */
public record Field<R>(String title, Cell cell, Overflow overflow, Function<R, ?> value) {
    /** What becomes of a value that is wider than its column. */
    public enum Overflow {
        ABRIDGED,
        CUT,
        SPILLED
    }

    /** A negative width aligns it to the left, as in a format. */
    public static <R> Field<R> text(String title, int width, Function<R, ?> value) {
        return new Field<>(title, Cell.signed(width), Overflow.ABRIDGED, value);
    }

    public static <R> Field<R> date(String title, Function<R, ?> value) {
        return new Field<>(title, Cell.signed(19), Overflow.CUT, value);
    }

    /** For counts and durations, which would mislead if they were cut. */
    public static <R> Field<R> number(String title, int width, Function<R, ?> value) {
        return new Field<>(title, Cell.signed(width), Overflow.SPILLED, value);
    }

    /** For what berth has no notion of, or no reading for. */
    public static <R> Field<R> blank(String title, int width) {
        return text(title, width, _ -> "");
    }

    /** The same field, for rows that hold one of this kind. */
    public <S> Field<S> of(Function<S, Optional<R>> part) {
        return new Field<>(
                title, cell, overflow, row -> part.apply(row).<Object>map(value).orElse(""));
    }

    Field<R> withWidth(int width) {
        return new Field<>(title, Cell.signed(width), overflow, value);
    }

    String fit(String text) {
        return switch (overflow) {
            case ABRIDGED -> cell.abridge(text);
            case CUT -> cell.cut(text);
            case SPILLED -> cell.pad(text);
        };
    }
}
