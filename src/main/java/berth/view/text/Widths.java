package berth.view.text;

import org.jline.utils.WCWidth;

/** Printable text, measured in a terminal's columns: two for a wide character, and none for a combining one. */
public final class Widths {
    private Widths() {}

    public static int of(String text) {
        int width = 0;
        for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
            width += of(text.codePointAt(i));
        }
        return width;
    }

    /** As much of its start as fits. */
    public static String prefix(String text, int columns) {
        int end = 0;
        for (int width = 0; end < text.length(); end = text.offsetByCodePoints(end, 1)) {
            width += of(text.codePointAt(end));
            if (width > columns) {
                break;
            }
        }
        return text.substring(0, end);
    }

    public static String alignLeft(String text, int columns) {
        return text + padding(text, columns);
    }

    public static String alignRight(String text, int columns) {
        return padding(text, columns) + text;
    }

    private static String padding(String text, int columns) {
        return " ".repeat(Math.max(0, columns - of(text)));
    }

    private static int of(int point) {
        if (point < 0x80) {
            return 1;
        }
        // JLine takes older emoji, such as U+2705, for narrow.
        return Character.isEmojiPresentation(point) ? 2 : Math.max(0, WCWidth.wcwidth(point));
    }
}
