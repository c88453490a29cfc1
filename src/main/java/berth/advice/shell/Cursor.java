package berth.advice.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A place in a script's text, which only moves forward. */
final class Cursor {
    private static final int MAX_DEPTH = 40;
    /** What {@link #peek} gives past the end. No script that a shell runs holds it. */
    static final char END = 0;

    /** The text is not a script that can be read. */
    static final class Unreadable extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private record HereDocument(String delimiter, boolean stripsTabs, boolean joinsLines) {}

    private final String text;
    private final List<Integer> comments = new ArrayList<>();
    private int position;
    private int limit;
    private int depth;
    private List<HereDocument> pending = new ArrayList<>();

    Cursor(String text) {
        this.text = text;
        this.limit = text.length();
    }

    static boolean endsWord(char c) {
        return c == END || " \t\n;&|()<>".indexOf(c) >= 0;
    }

    static void require(boolean sound) {
        if (!sound) {
            throw new Unreadable();
        }
    }

    int position() {
        return position;
    }

    /** Where each comment that it has passed starts. */
    List<Integer> comments() {
        return comments;
    }

    boolean atEnd() {
        return position >= limit;
    }

    char peek() {
        return peek(0);
    }

    char peek(int ahead) {
        return position + ahead < limit ? text.charAt(position + ahead) : END;
    }

    char next() {
        require(!atEnd());
        return text.charAt(position++);
    }

    void skip(int count) {
        position += count;
    }

    String since(int start) {
        return text.substring(start, position);
    }

    boolean at(String expected) {
        return position + expected.length() <= limit && text.startsWith(expected, position);
    }

    boolean take(String expected) {
        boolean there = at(expected);
        if (there) {
            position += expected.length();
        }
        return there;
    }

    boolean at(Pattern pattern) {
        return pattern.matcher(text).region(position, limit).lookingAt();
    }

    /** What the pattern matches here, or "". */
    String take(Pattern pattern) {
        Matcher matcher = pattern.matcher(text).region(position, limit);
        if (!matcher.lookingAt()) {
            return "";
        }
        position = matcher.end();
        return matcher.group();
    }

    boolean atKeyword(String keyword) {
        return at(keyword)
                && (endsWord(peek(keyword.length()))
                        || (peek(keyword.length()) == '\\' && peek(keyword.length() + 1) == '\n'));
    }

    boolean takeKeyword(String keyword) {
        return atKeyword(keyword) && take(keyword);
    }

    /** Passes blanks, continuations and a comment, and stays on the line. */
    void skipBlanks() {
        while (take(" ") || take("\t") || take("\\\n")) {}
        if (peek() == '#') {
            comments.add(position);
            position = lineEnd();
        }
    }

    /** Passes line ends too, and the here-documents that follow them. */
    void skipLines() {
        skipBlanks();
        while (take("\n")) {
            pending.forEach(this::skipBody);
            pending.clear();
            skipBlanks();
        }
    }

    void expectHereDocument(String delimiter, boolean stripsTabs, boolean quoted) {
        pending.add(new HereDocument(delimiter, stripsTabs, !quoted));
    }

    /** Reads one level deeper. */
    void nested(Runnable reader) {
        require(++depth <= MAX_DEPTH);
        reader.run();
        depth--;
    }

    /** Reads a substitution, whose lines do not start the here-documents of the line that holds it. */
    void inSubstitution(Runnable reader) {
        List<HereDocument> outer = pending;
        pending = new ArrayList<>();
        reader.run();
        outer.addAll(pending);
        pending = outer;
    }

    /** Reads as if the text ended after so many characters. */
    void within(int length, Runnable reader) {
        int outer = limit;
        limit = position + length;
        reader.run();
        require(atEnd());
        limit = outer;
    }

    /** As in bash, the end of the text ends a here-document too. */
    private void skipBody(HereDocument document) {
        boolean continued = false;
        while (!atEnd()) {
            while (document.stripsTabs() && take("\t")) {}
            String line = text.substring(position, lineEnd());
            position = Math.min(limit, position + line.length() + 1);
            if (!continued && line.equals(document.delimiter())) {
                return;
            }
            continued = document.joinsLines() && endsInEscape(line);
        }
    }

    private static boolean endsInEscape(String line) {
        int start = line.length();
        while (start > 0 && line.charAt(start - 1) == '\\') {
            start--;
        }
        return (line.length() - start) % 2 == 1;
    }

    private int lineEnd() {
        int end = text.indexOf('\n', position, limit);
        return end < 0 ? limit : end;
    }
}
