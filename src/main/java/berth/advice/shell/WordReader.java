package berth.advice.shell;

import static berth.advice.shell.Cursor.require;

import berth.advice.shell.Word.Computed;
import berth.advice.shell.Word.Literal;
import berth.advice.shell.Word.Part;
import berth.advice.shell.Word.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads a word: its quotes, escapes and expansions. */
final class WordReader {
    /** Its end is found by looking ahead, which must not cost the whole text each time. */
    private static final int MAX_ARITHMETIC = 4096;

    private static final Pattern PLAIN = Pattern.compile("[\\w%=:,./-]++");
    private static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w*+|[\\d@*#?$!-]");
    private static final Pattern BRACED_NAME = Pattern.compile("\\{([A-Za-z_]\\w*+|\\d++|[@*])}");
    private static final Pattern ASSIGNS_DEFAULT = Pattern.compile("\\w++(?=:?=)");
    private static final Pattern CHANGES = Pattern.compile("(?<![=!])=(?!=)|\\+\\+|--");
    private static final Pattern BRACES = Pattern.compile("\\{[^\\s{},.]*+[,.]");

    private final Cursor cursor;
    private final ParsedCommands found;
    private final Runnable commands;

    /** @param commands reads the list inside a substitution */
    WordReader(Cursor cursor, ParsedCommands found, Runnable commands) {
        this.cursor = cursor;
        this.found = found;
        this.commands = commands;
    }

    boolean atWord() {
        return !Cursor.endsWord(cursor.peek()) || cursor.at("<(") || cursor.at(">(");
    }

    Word word() {
        require(atWord());
        return read(true);
    }

    /** What follows an {@code =}. It may be empty, and the shell neither splits it nor expands its patterns. */
    Word value() {
        return read(false);
    }

    /** Passes a word of a {@code [[ ]]}, where a regular expression may hold brackets and bars. */
    void operand() {
        if (word().is("=~")) {
            cursor.skipBlanks();
            while (atWord() || cursor.at("(") || cursor.at("|")) {
                if (cursor.take("(")) {
                    balanced('(', ')');
                } else if (!cursor.take("|")) {
                    word();
                }
            }
        }
    }

    /** Passes a {@code (( ))}, unless these brackets open two subshells. */
    boolean arithmetic() {
        if (!cursor.at("((") || !closesTwice()) {
            return false;
        }
        int start = cursor.position();
        cursor.next();
        balanced('(', ')');
        if (CHANGES.matcher(cursor.since(start)).find()) {
            found.markUnstable(cursor.since(start));
        }
        return true;
    }

    private boolean closesTwice() {
        int ahead = 2;
        for (int open = 1; open > 0; ahead++) {
            char c = cursor.peek(ahead);
            require(c != Cursor.END && ahead < MAX_ARITHMETIC);
            open += c == '(' ? 1 : c == ')' ? -1 : 0;
        }
        return cursor.peek(ahead) == ')';
    }

    private Word read(boolean expands) {
        int start = cursor.position();
        int end = start;
        var parts = new ArrayList<Part>();
        while (atWord()) {
            if (!cursor.take("\\\n")) {
                unquoted(parts, expands);
                end = cursor.position();
            }
        }
        return new Word(start, end, parts);
    }

    private void unquoted(List<Part> parts, boolean expands) {
        int start = cursor.position();
        if (!cursor.take(PLAIN).isEmpty()) {
            parts.add(new Literal(cursor.since(start)));
            return;
        }
        boolean braces = cursor.at(BRACES);
        char c = cursor.next();
        switch (c) {
            case '\\' -> parts.add(new Literal(cursor.atEnd() ? "\\" : String.valueOf(cursor.next())));
            case '\'' -> parts.add(new Literal(singleQuoted()));
            case '"' -> doubleQuoted(parts);
            case '`' -> parts.add(backticks());
            case '$' -> {
                if (cursor.take("\"")) {
                    doubleQuoted(parts);
                } else {
                    parts.add(cursor.take("'") ? withEscapes() : dollar(!expands));
                }
            }
            case '<', '>' -> {
                substitution();
                parts.add(new Computed(cursor.since(start)));
            }
            default -> {
                boolean group = "?*+@!".indexOf(c) >= 0 && cursor.take("(");
                if (group) {
                    balanced('(', ')');
                }
                boolean pattern = braces || c == '*' || c == '?' || (c == '[' && !Cursor.endsWord(cursor.peek()));
                String source = cursor.since(start);
                parts.add(group || c == '~' || (expands && pattern) ? new Computed(source) : new Literal(source));
            }
        }
    }

    private String singleQuoted() {
        var text = new StringBuilder();
        while (!cursor.take("'")) {
            text.append(cursor.next());
        }
        return text.toString();
    }

    /** The rest of a {@code $'...'}, whose escapes are not worked out. */
    private Part withEscapes() {
        int start = cursor.position() - 2;
        while (!cursor.take("'")) {
            if (cursor.next() == '\\') {
                cursor.next();
            }
        }
        return new Computed(cursor.since(start));
    }

    private void doubleQuoted(List<Part> parts) {
        var text = new StringBuilder();
        while (!cursor.take("\"")) {
            char c = cursor.next();
            if (c == '$' || c == '`') {
                parts.add(new Literal(text.toString()));
                text.setLength(0);
                parts.add(c == '$' ? dollar(true) : backticks());
            } else if (c != '\\') {
                text.append(c);
            } else if (!cursor.take("\n")) {
                text.append("$`\"\\".indexOf(cursor.peek()) >= 0 ? cursor.next() : c);
            }
        }
        parts.add(new Literal(text.toString()));
    }

    private Part dollar(boolean quoted) {
        int start = cursor.position() - 1;
        String name = cursor.take(NAME);
        if (!name.isEmpty()) {
            return new Variable(name, quoted);
        }
        String braced = cursor.take(BRACED_NAME);
        if (!braced.isEmpty()) {
            return new Variable(braced.substring(1, braced.length() - 1), quoted);
        }
        if (cursor.take("{")) {
            int first = found.count();
            found.markUnstable(cursor.take(ASSIGNS_DEFAULT));
            balanced(Cursor.END, '}');
            found.surround(first, Context.CONDITIONAL);
        } else if (cursor.take("[")) {
            balanced('[', ']');
            found.markUnstable(cursor.since(start));
        } else if (!cursor.at("(")) {
            return new Literal("$");
        } else if (!arithmetic()) {
            substitution();
        }
        return new Computed(cursor.since(start));
    }

    /** Passes all up to the closing bracket, and reads the substitutions on the way. */
    private void balanced(char opener, char closer) {
        cursor.nested(() -> {
            int open = 1;
            while (open > 0) {
                if ("\\'\"`$".indexOf(cursor.peek()) >= 0) {
                    unquoted(new ArrayList<>(), false);
                } else {
                    char c = cursor.next();
                    open += c == closer ? -1 : c == opener ? 1 : 0;
                }
            }
        });
    }

    private void substitution() {
        int first = found.count();
        cursor.next();
        cursor.inSubstitution(commands);
        require(cursor.take(")"));
        found.surround(first, Context.SUBSHELL);
    }

    /** The shell reads these twice. Where that would change them, they hold one command that is unknown. */
    private Part backticks() {
        int start = cursor.position() - 1;
        int first = found.count();
        int length = 0;
        boolean changes = false;
        for (; cursor.peek(length) != '`'; length++) {
            require(cursor.peek(length) != Cursor.END);
            if (cursor.peek(length) == '\\') {
                length++;
                changes |= "$`\"\\".indexOf(cursor.peek(length)) >= 0;
            }
        }
        if (changes) {
            cursor.skip(length);
            found.add(
                    start + 1,
                    cursor.position(),
                    List.of(),
                    List.of(Word.computed(start + 1, cursor.since(start + 1))));
        } else {
            cursor.within(length, () -> cursor.inSubstitution(commands));
        }
        cursor.next();
        found.surround(first, Context.SUBSHELL);
        return new Computed(cursor.since(start));
    }
}
