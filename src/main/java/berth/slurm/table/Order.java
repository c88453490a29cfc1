package berth.slurm.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** An order of rows, as {@code --sort} gives it. Rows that tie stay as they were. */
public record Order<R>(List<Key<R>> keys) {
    /** Its value is a number, a list of numbers, or else compared as text. */
    record Key<R>(Function<R, ?> value, boolean descending) {}

    private record Keyed<R>(R row, List<Object> values) {}

    /** Works out each row's keys once, since some cost more than the comparisons do. */
    public List<R> sort(List<R> rows) {
        if (rows.size() < 2) {
            return rows;
        }
        var keyed = new ArrayList<Keyed<R>>(rows.size());
        for (R row : rows) {
            var values = new ArrayList<Object>(keys.size());
            for (Key<R> key : keys) {
                values.add(key.value.apply(row));
            }
            keyed.add(new Keyed<>(row, values));
        }
        keyed.sort(this::compareRows);
        return keyed.stream().map(Keyed::row).toList();
    }

    private int compareRows(Keyed<R> first, Keyed<R> second) {
        for (int i = 0; i < keys.size(); i++) {
            int order = compare(first.values.get(i), second.values.get(i));
            if (order != 0) {
                return keys.get(i).descending ? -order : order;
            }
        }
        return 0;
    }

    private static int compare(Object first, Object second) {
        if (first instanceof Number a && second instanceof Number b) {
            return Double.compare(a.doubleValue(), b.doubleValue());
        }
        return first instanceof List<?> a && second instanceof List<?> b
                ? Arrays.compare(a.toArray(), b.toArray(), Order::compare)
                : first.toString().compareTo(second.toString());
    }
}
