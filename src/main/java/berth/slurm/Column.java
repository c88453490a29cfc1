package berth.slurm;

import java.util.Comparator;
import java.util.function.Function;

/** One fact about a kind of row, as squeue, sinfo or sprio shows it and sorts by it. */
public record Column<R>(String title, Function<R, ?> value, Comparator<R> order) {
    /** Sorts numbers as numbers, and anything else as it is shown. */
    public static <R> Column<R> of(String title, Function<R, ?> value) {
        return new Column<>(title, value, (first, second) -> compare(value.apply(first), value.apply(second)));
    }

    public <K extends Comparable<? super K>> Column<R> sortedBy(Function<R, K> key) {
        return new Column<>(title, value, Comparator.comparing(key));
    }

    public String text(R row) {
        return String.valueOf(value.apply(row));
    }

    private static int compare(Object first, Object second) {
        return first instanceof Number a && second instanceof Number b
                ? Long.compare(a.longValue(), b.longValue())
                : first.toString().compareTo(second.toString());
    }
}
