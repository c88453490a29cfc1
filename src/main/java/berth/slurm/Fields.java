package berth.slurm;

import berth.model.Problem;
import berth.model.Spelling;
import berth.model.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The fields that a report offers. A name may be shortened, and then means the first field that starts so. */
public final class Fields<R> {
    private static final int NAMES_IN_A_LINE = 4;
    private static final Pattern WIDTH = Pattern.compile("[-+]?\\d{1,9}");

    private record Alias<R>(String name, Field<R> field) {}

    private final List<Field<R>> listed = new ArrayList<>();
    private final List<Alias<R>> aliases = new ArrayList<>();

    /** The other names are not shown in {@link #help}. */
    public void add(Field<R> field, String... otherNames) {
        listed.add(field);
        Stream.of(otherNames).forEach(name -> aliases.add(new Alias<>(name, field)));
    }

    public List<Field<R>> all() {
        return List.copyOf(listed);
    }

    /** Reads a list such as "jobid,state%20,name%-30". */
    public List<Field<R>> select(String format, Function<String, Problem> unknown) {
        return Text.words(format, ',').stream()
                .map(item -> {
                    int percent = item.indexOf('%');
                    String name = (percent < 0 ? item : item.substring(0, percent)).strip();
                    Field<R> field = find(name).orElseThrow(() -> unknown.apply(name));
                    return percent < 0 ? field : field.withWidth(width(item.substring(percent + 1)));
                })
                .toList();
    }

    /** As {@link #select(String, Function)}, with the complaint that most commands make. */
    public List<Field<R>> select(String format) {
        return select(
                format,
                name -> new Problem("Invalid field requested: \"" + Text.printable(name) + "\"\n"
                        + Spelling.nearest(
                                        name, listed.stream().map(Field::title).toList())
                                .map(nearest -> "did you mean " + nearest + "? ")
                                .orElse("")
                        + "--helpformat lists the fields"));
    }

    /** What {@code --helpformat} prints. */
    public String help(int width) {
        var cell = new Cell(width, false);
        var help = new StringBuilder();
        for (int i = 0; i < listed.size(); i++) {
            boolean last = i == listed.size() - 1 || (i + 1) % NAMES_IN_A_LINE == 0;
            help.append(cell.pad(listed.get(i).title())).append(last ? "\n" : " ");
        }
        return help.toString();
    }

    private Optional<Field<R>> find(String wanted) {
        List<Alias<R>> names = Stream.concat(
                        listed.stream().map(field -> new Alias<>(field.title(), field)), aliases.stream())
                .filter(alias -> alias.name.regionMatches(true, 0, wanted, 0, wanted.length()))
                .toList();
        return names.stream()
                .filter(alias -> alias.name.length() == wanted.length())
                .findFirst()
                .or(() -> names.stream().findFirst())
                .map(Alias::field);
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
