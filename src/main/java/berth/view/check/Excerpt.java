package berth.view.check;

import berth.model.Text;
import berth.view.text.Widths;

/**
 * One line of a script as a terminal can show it, with a stretch of it to mark.
 *
 * @param indent the columns before the marks
 */
public record Excerpt(String text, int indent, int marks) {
    private static final String CUT = "...";
    private static final String TAB = "    ";

    /** Of a line that does not fit, what is kept before the marks. */
    private static final int LEAD = 24;

    /** The offsets are the line's, and may reach past its end. */
    static Excerpt of(String line, int from, int to, int columns) {
        int start = Math.min(from, line.length());
        // A character takes a column or more, unless it combines, so the rest of a huge line need not be measured.
        int first = Math.max(0, start - 2 * columns);
        int last = Math.min(line.length(), start + 2 * columns);
        int end = Math.clamp(to, start, last);
        String before = visible(line.substring(first, start));
        String marked = visible(line.substring(start, end));
        String after = visible(line.substring(end, last));
        if (first > 0
                || (Widths.of(before + marked) > columns - CUT.length()
                        && Widths.of(before + marked + after) > columns
                        && Widths.of(before) > LEAD + CUT.length())) {
            before = CUT
                    + before.substring(Widths.prefix(before, Math.max(0, Widths.of(before) - LEAD))
                            .length());
        }
        String whole = before + marked + after;
        String text = last == line.length() && Widths.of(whole) <= columns
                ? whole
                : Widths.prefix(whole, columns - CUT.length()) + CUT;
        int indent = Widths.of(before);
        return new Excerpt(text, indent, Math.max(1, Math.min(Widths.of(marked), Widths.of(text) - indent)));
    }

    /** What cannot be seen, or would be obeyed, is spelt out. */
    public static String visible(String text) {
        var shown = new StringBuilder();
        text.codePoints().forEach(point -> {
            boolean unseen =
                    Character.getType(point) == Character.FORMAT || (point != ' ' && Character.isSpaceChar(point));
            shown.append(point == '\t' ? TAB : unseen ? "<U+%04X>".formatted(point) : Character.toString(point));
        });
        return Text.printable(shown.toString());
    }
}
