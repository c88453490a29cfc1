package berth.slurm.table;

import static java.util.stream.Collectors.joining;

import berth.model.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The layout of a table of squeue, sinfo or sprio. As in Slurm, a field that does not exist is reported and the table is
 * printed all the same, which tools that are written for several releases rely on.
 */
public record Format<R>(List<Part<R>> parts) {
    private static final Pattern LETTERED = Pattern.compile("%+(\\.?)(\\d{0,9})([^%]?)([^%]*)");
    private static final Pattern NAMED = Pattern.compile("([^:]*)(?::(\\.?)(\\d{0,9})(.*))?", Pattern.DOTALL);
    private static final int NAMED_WIDTH = 20;
    private static final int CHUNK = 1 << 16;

    public Format {
        Cell.checkCount(parts.stream().filter(part -> part.column != null).count());
    }

    /** A column with the text after it, or the text alone. */
    record Part<R>(@Nullable Column<R> column, Cell cell, String suffix) {
        static <R> Part<R> text(String text) {
            return new Part<>(null, new Cell(0, false), text);
        }
    }

    /** For a format of berth's own, in the letters of {@code -o}. */
    public static <R> Format<R> of(String format, Columns<R> columns) {
        return ofLetters(format, columns, letter -> {
            throw new IllegalArgumentException("no column has the letter " + letter);
        });
    }

    /** Reads {@code -o}, such as "%.18i %9P". */
    public static <R> Format<R> ofLetters(String format, Columns<R> columns, Consumer<String> unknown) {
        var parts = new ArrayList<Part<R>>();
        parts.add(Part.text(format.contains("%") ? format.substring(0, format.indexOf('%')) : format));
        for (Matcher field = LETTERED.matcher(format); field.find(); ) {
            Optional<Column<R>> column = columns.lettered(field.group(3));
            if (column.isPresent()) {
                parts.add(new Part<>(column.get(), cell(field.group(1), field.group(2)), field.group(4)));
            } else if (!field.group().matches("%+")) {
                unknown.accept(Text.printable(field.group(3)));
                parts.add(Part.text(field.group().replaceFirst("%+", "%")));
            }
        }
        return new Format<>(parts);
    }

    /** Reads {@code -O}, such as "JobID:.10,Name:30|,State". */
    public static <R> Format<R> ofNames(String format, Columns<R> columns, Consumer<String> unknown) {
        var parts = new ArrayList<Part<R>>();
        for (String item : Text.words(format, ',')) {
            Matcher field = NAMED.matcher(item);
            boolean sized = field.matches() && field.group(2) != null;
            Column<R> column = columns.named(field.group(1)).orElse(null);
            if (column == null) {
                unknown.accept(Text.printable(field.group(1)));
            }
            parts.add(
                    sized
                            ? new Part<>(column, cell(field.group(2), field.group(3)), field.group(4))
                            : new Part<>(column, new Cell(NAMED_WIDTH, false), ""));
        }
        return new Format<>(parts);
    }

    /** "%a|%b" for "ab". */
    public static String separated(String letters, String separator) {
        return letters.chars().mapToObj(letter -> "%" + (char) letter).collect(joining(separator));
    }

    public List<Column<R>> columns() {
        return parts.stream().flatMap(part -> Stream.ofNullable(part.column)).toList();
    }

    /** {@code shown} is applied to each value, to make it safe for a terminal. A long table goes out in pieces. */
    public void print(boolean header, List<R> rows, UnaryOperator<String> shown, Consumer<String> out) {
        var text = new StringBuilder();
        if (header) {
            appendHeader(text);
        }
        for (R row : rows) {
            passOnIfLong(text, out);
            appendRow(text, row, shown);
        }
        out.accept(text.toString());
    }

    static void passOnIfLong(StringBuilder text, Consumer<String> out) {
        if (text.length() > CHUNK) {
            out.accept(text.toString());
            text.setLength(0);
        }
    }

    private void appendHeader(StringBuilder text) {
        for (Part<R> part : parts) {
            text.append(part.column == null ? "" : part.cell.cut(part.column.title()))
                    .append(part.suffix);
        }
        text.append('\n');
    }

    private void appendRow(StringBuilder text, R row, UnaryOperator<String> shown) {
        for (Part<R> part : parts) {
            if (part.column != null) {
                part.cell.append(text, shown.apply(part.column.text(row)), part.column.spills());
            }
            text.append(part.suffix);
        }
        text.append('\n');
    }

    private static Cell cell(String dot, String width) {
        return new Cell(width.isEmpty() ? 0 : Integer.parseInt(width), !dot.isEmpty());
    }
}
