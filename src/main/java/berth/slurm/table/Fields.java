package berth.slurm.table;

import static java.util.Objects.requireNonNull;

import berth.model.Problem;
import berth.model.Spelling;
import berth.model.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The fields that a report offers. A name may be shortened, and then means the first field that starts so. */
public final class Fields<R> {
    private static final int NAMES_IN_A_LINE = 4;
    private static final Pattern WIDTH = Pattern.compile("[-+]?\\d{1,9}");

    private final List<String> titles;
    private final Map<String, Field<R>> byName = new LinkedHashMap<>();

    public Fields(List<Field<R>> fields) {
        titles = fields.stream().map(Field::title).toList();
        fields.forEach(field -> byName.put(key(field.title()), field));
    }

    /** Gives a field more names, which {@link #help} does not show. */
    public Fields<R> alias(String title, String... names) {
        Field<R> field = requireNonNull(byName.get(key(title)));
        Stream.of(names).forEach(name -> byName.put(key(name), field));
        return this;
    }

    public List<String> titles() {
        return titles;
    }

    /** Reads a list such as "jobid,state%20,name%-30". */
    public List<Field<R>> select(String format, Function<String, Problem> unknown) {
        List<String> items = Text.words(format, ',');
        Cell.checkCount(items.size());
        return items.stream()
                .map(item -> {
                    int percent = item.indexOf('%');
                    String name = (percent < 0 ? item : item.substring(0, percent)).strip();
                    Field<R> field = find(key(name)).orElseThrow(() -> unknown.apply(Text.printable(name)));
                    return percent < 0 ? field : field.withWidth(width(item.substring(percent + 1)));
                })
                .toList();
    }

    /** As {@link #select(String, Function)}, with the complaint that most commands make. */
    public List<Field<R>> select(String format) {
        return select(
                format,
                name -> new Problem("Invalid field requested: \"" + name + "\"\n"
                        + Spelling.nearest(name, titles)
                                .map(nearest -> "did you mean " + nearest + "? ")
                                .orElse("")
                        + "--helpformat lists the fields"));
    }

    /** What {@code --helpformat} prints. */
    public String help(int width) {
        var cell = new Cell(width, false);
        var help = new StringBuilder();
        for (int i = 0; i < titles.size(); i++) {
            boolean last = i == titles.size() - 1 || (i + 1) % NAMES_IN_A_LINE == 0;
            help.append(cell.pad(titles.get(i))).append(last ? "\n" : " ");
        }
        return help.toString();
    }

    private Optional<Field<R>> find(String wanted) {
        return Optional.ofNullable(byName.get(wanted))
                .or(() -> byName.entrySet().stream()
                        .filter(named -> !wanted.isEmpty() && named.getKey().startsWith(wanted))
                        .map(Map.Entry::getValue)
                        .findFirst());
    }

    private static String key(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    private static int width(String text) {
        Matcher width = WIDTH.matcher(text.strip());
        if (!width.lookingAt() || Integer.parseInt(width.group()) == 0) {
            throw new Problem("\"%%%s\" is not a width; write it as in State%%20, or State%%-20 to align it left"
                    .formatted(Text.printable(text)));
        }
        return Integer.parseInt(width.group());
    }
}
