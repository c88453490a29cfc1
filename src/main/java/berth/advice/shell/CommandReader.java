package berth.advice.shell;

import static berth.advice.shell.Cursor.require;

import java.util.ArrayList;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads a simple command: assignments, words and redirections. */
final class CommandReader {
    private static final Pattern REDIRECTION =
            Pattern.compile("&>>?|(\\d++|\\{\\w++})?(<<<|<<-|<<|<>|<&|>&|>>|>\\||[<>](?!\\())");
    private static final Pattern ASSIGNMENT = Pattern.compile("[A-Za-z_]\\w*+(\\[[^\\n=;]{1,200}?])?\\+?=");

    private static final Pattern QUOTING = Pattern.compile("['\"\\\\]");
    private static final Pattern PLAIN_DECLARATION = Pattern.compile("\\w++|-[xrg-]++");
    /** These change the variables that their arguments name. */
    private static final Set<String> WRITERS =
            Set.of("read", "mapfile", "readarray", "getopts", "unset", "let", "trap");

    private final Cursor cursor;
    private final ParsedCommands found;
    private final WordReader words;

    CommandReader(Cursor cursor, ParsedCommands found, WordReader words) {
        this.cursor = cursor;
        this.found = found;
        this.words = words;
    }

    void command() {
        int start = cursor.position();
        int end = start;
        var assignments = new ArrayList<Assignment>();
        var line = new ArrayList<Word>();
        boolean declares = true;
        boolean writes = false;
        while (cursor.at(REDIRECTION) || words.atWord()) {
            if (declares && cursor.at(ASSIGNMENT)) {
                assignments.add(assignment());
            } else if (!redirection()) {
                Word word = words.word();
                if (line.isEmpty()) {
                    declares = Command.DECLARERS.contains(word.prefix());
                    writes = WRITERS.contains(word.prefix());
                } else if (declares) {
                    // As with "declare -i" and "export 'A=b'".
                    writes |= !PLAIN_DECLARATION
                            .matcher(cursor.since(word.start()))
                            .matches();
                } else {
                    writes |= word.is("-v") && line.getFirst().is("printf");
                }
                line.add(word);
            }
            end = cursor.position();
            cursor.skipBlanks();
        }
        require(end > start);
        if (writes) {
            found.markUnstable(cursor.since(start));
        }
        found.add(start, end, assignments, line);
    }

    /** Passes one, if it is there. */
    boolean redirection() {
        String operator = cursor.take(REDIRECTION);
        if (operator.isEmpty()) {
            return false;
        }
        cursor.skipBlanks();
        String target = cursor.since(words.word().start());
        if (operator.endsWith("<<-") || (operator.endsWith("<<") && !operator.endsWith("<<<"))) {
            String delimiter = QUOTING.matcher(target).replaceAll("");
            cursor.expectHereDocument(delimiter, operator.endsWith("-"), !delimiter.equals(target));
        }
        return true;
    }

    private Assignment assignment() {
        int start = cursor.position();
        String head = cursor.take(ASSIGNMENT);
        String name = head.split("\\W", 2)[0];
        int valueStart = cursor.position();
        if (cursor.take("(")) {
            for (cursor.skipLines(); !cursor.take(")"); cursor.skipLines()) {
                words.word();
            }
        } else {
            Word value = words.value();
            if (head.equals(name + "=")) {
                return new Assignment(start, name, value);
            }
        }
        return new Assignment(start, name, Word.computed(valueStart, cursor.since(valueStart)));
    }
}
