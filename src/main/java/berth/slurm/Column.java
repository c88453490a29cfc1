package berth.slurm;

import java.util.function.Function;

/** One fact about a kind of row, as squeue, sinfo or sprio shows it and sorts by it. */
public record Column<R>(String title, Function<R, ?> value, Function<R, ?> sortKey) {
    /** Sorts numbers as numbers, and anything else as it is shown. */
    public static <R> Column<R> of(String title, Function<R, ?> value) {
        return new Column<>(title, value, value);
    }

    public Column<R> sortedBy(Function<R, ?> key) {
        return new Column<>(title, value, key);
    }

    String text(R row) {
        return String.valueOf(value.apply(row));
    }
}
