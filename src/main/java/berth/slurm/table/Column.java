package berth.slurm.table;

import java.util.function.Function;

/**
 * One fact about a kind of row, as squeue, sinfo or sprio shows it and sorts by it.
 *
 * @param spills whether a value that is too wide is shown whole, and not cut
 */
public record Column<R>(String title, Function<R, ?> value, Function<R, ?> sortKey, boolean spills) {
    /** Sorts numbers as numbers, and anything else as it is shown. */
    public static <R> Column<R> of(String title, Function<R, ?> value) {
        return new Column<>(title, value, value, false);
    }

    public Column<R> sortedBy(Function<R, ?> key) {
        return new Column<>(title, value, key, spills);
    }

    public Column<R> spilling() {
        return new Column<>(title, value, sortKey, true);
    }

    String text(R row) {
        return String.valueOf(value.apply(row));
    }
}
