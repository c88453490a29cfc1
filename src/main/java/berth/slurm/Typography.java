package berth.slurm;

import berth.model.Text;
import java.nio.charset.Charset;
import java.util.Optional;

/** Finds the look-alikes that web pages and word processors put in place of dashes, quotes and spaces. */
public final class Typography {
    private static final int MINUS_SIGN = 0x2212;
    private static final int LOW_SINGLE_QUOTE = 0x201A;
    private static final int LOW_DOUBLE_QUOTE = 0x201E;

    /** A byte that is not UTF-8 is most often one of these characters, saved in this encoding. */
    private static final Charset WINDOWS = Charset.forName("windows-1252");

    private Typography() {}

    /** For example "a typographic dash (U+2013); retype it as a plain one". */
    public static Optional<String> findIn(String text) {
        return text.codePoints()
                .filter(point -> point >= 0x80)
                .mapToObj(point -> describe(asMeant(point)))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private static int asMeant(int point) {
        byte[] bytes = Text.encode(Character.toString(point));
        return bytes.length == 1 ? new String(bytes, WINDOWS).charAt(0) : point;
    }

    private static Optional<String> describe(int c) {
        int type = Character.getType(c);
        String code = " (U+%04X); ".formatted(c);
        if (type == Character.FORMAT) {
            return Optional.of((c == '\uFEFF' ? "a byte order mark" : "an invisible character") + code + "delete it");
        }
        String kind = null;
        if (type == Character.DASH_PUNCTUATION || c == MINUS_SIGN) {
            kind = "a typographic dash";
        } else if (type == Character.INITIAL_QUOTE_PUNCTUATION
                || type == Character.FINAL_QUOTE_PUNCTUATION
                || c == LOW_SINGLE_QUOTE
                || c == LOW_DOUBLE_QUOTE) {
            kind = "a typographic quote";
        } else if (Character.isSpaceChar(c)) {
            kind = Character.isWhitespace(c) ? "a typographic space" : "a no-break space";
        }
        return Optional.ofNullable(kind).map(name -> name + code + "retype it as a plain one");
    }
}
