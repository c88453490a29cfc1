package berth.slurm;

import static java.util.stream.Collectors.joining;

import berth.model.Problem;
import berth.model.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A format of squeue's or sinfo's, such as "%.18i %9P", bound to the columns of some kind of row. */
public final class Format<R> {
    private static final Pattern FIELD = Pattern.compile("%(\\.?)(\\d{0,9})(.?)([^%]*)", Pattern.DOTALL);

    public record Column<R>(String title, Function<R, String> value) {}

    private record Field<R>(Column<R> column, Cell cell, String suffix) {}

    private final String prefix;
    private final List<Field<R>> fields = new ArrayList<>();

    public Format(String format, Map<String, Column<R>> columnsByLetter) {
        prefix = format.contains("%") ? format.substring(0, format.indexOf('%')) : format;
        for (Matcher field = FIELD.matcher(format); field.find(); ) {
            Column<R> column = columnsByLetter.get(field.group(3));
            if (column == null) {
                String known = columnsByLetter.keySet().stream()
                        .sorted()
                        .map(letter -> " %" + letter)
                        .collect(joining());
                throw new Problem("Invalid format specification: %" + Text.printable(field.group(3))
                        + "\nthis version of berth has" + known);
            }
            int width = field.group(2).isEmpty() ? 0 : Integer.parseInt(field.group(2));
            if (width > Cell.WIDEST) {
                throw new Problem("a column may be " + Cell.WIDEST + " characters wide at most");
            }
            fields.add(new Field<>(column, new Cell(width, !field.group(1).isEmpty()), field.group(4)));
        }
    }

    /** {@code shown} is applied to each value, to make it safe for a terminal. */
    public String table(boolean header, List<R> rows, UnaryOperator<String> shown) {
        var table = new StringBuilder();
        if (header) {
            appendLine(table, Column::title);
        }
        rows.forEach(row -> appendLine(table, column -> shown.apply(column.value.apply(row))));
        return table.toString();
    }

    private void appendLine(StringBuilder table, Function<Column<R>, String> text) {
        table.append(prefix);
        for (Field<R> field : fields) {
            table.append(field.cell.cut(text.apply(field.column))).append(field.suffix);
        }
        table.append('\n');
    }
}
