package berth.slurm.table;

import berth.model.Text;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The columns of one kind of row, by the letters of {@code -o} and {@code -S} and by the names of {@code -O}. */
public final class Columns<R> {
    private static final Pattern SORT_KEY = Pattern.compile("([-+]?)(cluster|#P|[^-+,])");

    private final Map<String, Column<R>> byLetter = new HashMap<>();
    private final Map<String, Column<R>> byName = new HashMap<>();

    /** {@code keys} are its letter and its names, such as "%b tres-per-node gres". */
    public void add(String keys, Column<R> column) {
        for (String key : keys.split(" ", -1)) {
            if (key.startsWith("%")) {
                byLetter.put(key.substring(1), column);
            } else {
                byName.put(key.toLowerCase(Locale.ROOT), column);
            }
        }
    }

    public void add(String keys, String title, Function<R, ?> value) {
        add(keys, Column.of(title, value));
    }

    /** For what is the same in every row. What berth has no notion of shows as Slurm shows it when not in use. */
    public void addFixed(String keys, String title, Object shown) {
        add(keys, title, _ -> shown);
    }

    /** Reads a list such as "P,t,-p". The letters that it does not know go to {@code unknown}. */
    public Order<R> order(String list, Consumer<String> unknown) {
        var keys = new LinkedHashMap<String, Order.Key<R>>();
        for (Matcher key = SORT_KEY.matcher(list); key.find(); ) {
            String letter = key.group(2);
            boolean descending = key.group(1).equals("-");
            lettered(letter)
                    .or(() -> named(letter))
                    .ifPresentOrElse(
                            column -> keys.putIfAbsent(letter, new Order.Key<>(column.sortKey(), descending)),
                            () -> unknown.accept(Text.printable(letter)));
        }
        return new Order<>(List.copyOf(keys.values()));
    }

    public Optional<Column<R>> lettered(String letter) {
        return Optional.ofNullable(byLetter.get(letter));
    }

    Optional<Column<R>> named(String name) {
        return Optional.ofNullable(byName.get(name.toLowerCase(Locale.ROOT)));
    }
}
