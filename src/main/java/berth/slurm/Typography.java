package berth.slurm;

import berth.model.Text;
import java.nio.charset.Charset;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the look-alikes that web pages and word processors put in place of dashes, quotes and spaces. */
public final class Typography {
    private enum Kind {
        INVISIBLE,
        DASH,
        QUOTE,
        SPACE
    }

    private static final int MINUS_SIGN = 0x2212;
    private static final int LOW_SINGLE_QUOTE = 0x201A;
    private static final int LOW_DOUBLE_QUOTE = 0x201E;

    /** A byte that is not UTF-8 is most often one of these characters, saved in this encoding. */
    private static final Charset WINDOWS = Charset.forName("windows-1252");

    /** Plain quotes, which keep what they hold, or a character outside ASCII. */
    private static final Pattern PIECE = Pattern.compile("(\"[^\"]*+\"|'[^']*+')|[^\\p{ASCII}]");

    /** Stands for a typographic dash until it is known whether it was one plain dash or two. */
    private static final String DASH = "\0";

    private static final Pattern LONG_OPTION_DASHES =
            Pattern.compile("(?<!\\S)(?:-\0|\0-{1,2}|\0\0|\0(?=[a-z][a-z-]++(?:[=\\s]|$)))");

    private Typography() {}

    /** What was most likely typed, before a word processor improved it. */
    public static String plain(String text) {
        String swapped = PIECE.matcher(text)
                .replaceAll(piece -> Matcher.quoteReplacement(
                        piece.group(1) != null
                                ? piece.group()
                                : plain(piece.group().codePointAt(0))));
        return LONG_OPTION_DASHES.matcher(swapped).replaceAll("--").replace(DASH, "-");
    }

    /** The offset of the first look-alike that {@link #plain} would change. */
    public static OptionalInt firstOutsideQuotes(String text) {
        return PIECE.matcher(text)
                .results()
                .filter(piece -> piece.group(1) == null && findIn(piece.group()).isPresent())
                .mapToInt(MatchResult::start)
                .findFirst();
    }

    private static String plain(int point) {
        int meant = asMeant(point);
        return kindOf(meant)
                .map(kind -> switch (kind) {
                    case INVISIBLE -> "";
                    case DASH -> DASH;
                    case QUOTE -> "\u2018\u2019\u201A\u201B".indexOf(meant) >= 0 ? "'" : "\"";
                    case SPACE -> " ";
                })
                .orElse(Character.toString(point));
    }

    /** For example "a typographic dash (U+2013); retype it as a plain one". */
    public static Optional<String> findIn(String text) {
        for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
            Optional<String> fault = text.charAt(i) < 0x80 ? Optional.empty() : describe(asMeant(text.codePointAt(i)));
            if (fault.isPresent()) {
                return fault;
            }
        }
        return Optional.empty();
    }

    private static int asMeant(int point) {
        byte[] bytes = Text.encode(Character.toString(point));
        return bytes.length == 1 ? new String(bytes, WINDOWS).charAt(0) : point;
    }

    private static Optional<String> describe(int c) {
        return kindOf(c)
                .map(kind -> switch (kind) {
                            case INVISIBLE -> c == '\uFEFF' ? "a byte order mark" : "an invisible character";
                            case DASH -> "a typographic dash";
                            case QUOTE -> "a typographic quote";
                            case SPACE -> Character.isWhitespace(c) ? "a typographic space" : "a no-break space";
                        }
                        + " (U+%04X); ".formatted(c)
                        + (kind == Kind.INVISIBLE ? "delete it" : "retype it as a plain one"));
    }

    private static Optional<Kind> kindOf(int c) {
        int type = Character.getType(c);
        if (type == Character.FORMAT) {
            return Optional.of(Kind.INVISIBLE);
        }
        if (type == Character.DASH_PUNCTUATION || c == MINUS_SIGN) {
            return Optional.of(Kind.DASH);
        }
        if (type == Character.INITIAL_QUOTE_PUNCTUATION
                || type == Character.FINAL_QUOTE_PUNCTUATION
                || c == LOW_SINGLE_QUOTE
                || c == LOW_DOUBLE_QUOTE) {
            return Optional.of(Kind.QUOTE);
        }
        return Character.isSpaceChar(c) ? Optional.of(Kind.SPACE) : Optional.empty();
    }
}
