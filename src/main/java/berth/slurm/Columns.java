package berth.slurm;

import berth.model.Text;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The columns of one kind of row, by the letters of {@code -o} and {@code -S} and by the names of {@code -O}. */
public final class Columns<R> {
    private static final Pattern SORT_KEY = Pattern.compile("([-+]*)(cluster|#P|[^-+,])");

    private final Map<String, Column<R>> byLetter = new TreeMap<>();
    private final Map<String, Column<R>> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Comparator<R>> otherOrders = new HashMap<>();

    /** {@code keys} are its letter and its names, such as "%b tres-per-node gres". */
    public void add(String keys, Column<R> column) {
        for (String key : Text.words(keys, ' ')) {
            if (key.startsWith("%")) {
                byLetter.put(key.substring(1), column);
            } else {
                byName.put(key, column);
            }
        }
    }

    public void add(String keys, String title, Function<R, ?> value) {
        add(keys, Column.of(title, value));
    }

    /** For what berth has no notion of, and Slurm shows so when it is not in use. */
    public void addUnused(String keys, String title, String shown) {
        add(keys, title, _ -> shown);
    }

    /** A key for sorting that is not a column's letter. */
    public void addOrder(String key, Comparator<R> order) {
        otherOrders.put(key, order);
    }

    public Optional<Column<R>> named(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** Reads a list such as "P,t,-p". The letters that it does not know go to {@code unknown}. */
    public Comparator<R> order(String keys, Consumer<String> unknown) {
        Comparator<R> order = (_, _) -> 0;
        var seen = new HashSet<String>();
        for (Matcher key = SORT_KEY.matcher(keys); key.find(); ) {
            String letter = key.group(2);
            if (!seen.add(letter)) {
                continue;
            }
            Optional<Comparator<R>> next = Optional.ofNullable(otherOrders.get(letter))
                    .or(() -> lettered(letter).or(() -> named(letter)).map(Column::order));
            if (next.isEmpty()) {
                unknown.accept(Text.printable(letter));
            } else {
                order = order.thenComparing(
                        key.group(1).endsWith("-") ? next.get().reversed() : next.get());
            }
        }
        return order;
    }

    Optional<Column<R>> lettered(String letter) {
        return Optional.ofNullable(byLetter.get(letter));
    }

    /** Small letters, then capitals. */
    List<String> letters() {
        return byLetter.keySet().stream()
                .sorted(Comparator.comparing(letter -> Character.isUpperCase(letter.charAt(0))))
                .toList();
    }
}
