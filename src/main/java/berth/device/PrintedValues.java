package berth.device;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Values as vendors' commands print them. A blank, "N/A" or any bracketed phrase is a missing value. */
public final class PrintedValues {
    private static final Pattern MISSING = Pattern.compile("|(?i:N/A)|\\[.*]");
    private static final Pattern NUMBER = Pattern.compile("(-?\\d{1,24}(?:\\.\\d{1,24})?)\\s*(?:[a-zA-Z%°/]+|)");

    private PrintedValues() {}

    public static Optional<String> text(String cell) {
        return Optional.of(cell.strip()).filter(text -> !MISSING.matcher(text).matches());
    }

    /** A decimal number, less any unit after it: "70.5 W" is 70.5. */
    public static Optional<Double> number(String cell) {
        Matcher number = NUMBER.matcher(cell.strip());
        return number.matches() ? Optional.of(Double.valueOf(number.group(1))) : Optional.empty();
    }

    /** The rows of CSV that has no line break within a cell, with cells stripped and blank lines left out. */
    public static List<List<String>> rows(String csv) {
        return csv.lines()
                .filter(line -> !line.isBlank())
                .map(PrintedValues::row)
                .toList();
    }

    private static List<String> row(String line) {
        var cells = new ArrayList<String>();
        var cell = new StringBuilder();
        boolean quoted = false;
        for (int i = 0; i < line.length(); i++) {
            char each = line.charAt(i);
            if (each == '"') {
                quoted = !quoted;
                if (quoted && i > 0 && line.charAt(i - 1) == '"') {
                    cell.append(each);
                }
            } else if (each == ',' && !quoted) {
                cells.add(cell.toString().strip());
                cell.setLength(0);
            } else {
                cell.append(each);
            }
        }
        cells.add(cell.toString().strip());
        return cells;
    }
}
