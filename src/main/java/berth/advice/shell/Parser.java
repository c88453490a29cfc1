package berth.advice.shell;

import static berth.advice.shell.Context.BACKGROUND;
import static berth.advice.shell.Context.CONDITIONAL;
import static berth.advice.shell.Context.FUNCTION;
import static berth.advice.shell.Context.LOOP;
import static berth.advice.shell.Context.PIPELINE;
import static berth.advice.shell.Context.SUBSHELL;
import static berth.advice.shell.Context.TESTED;
import static berth.advice.shell.Cursor.require;

import java.util.List;
import java.util.regex.Pattern;

/** bash's grammar of lists and compound commands, by recursive descent. It builds no tree: it tells {@link ParsedCommands}. */
final class Parser {
    private static final List<String> CLOSERS = List.of("then", "elif", "else", "fi", "do", "done", "esac", "}");
    private static final Pattern FUNCTION_HEAD = Pattern.compile("[^\\s;&|()<>=$`'\"\\\\]++[ \\t]*+\\([ \\t]*+\\)");
    private static final Pattern EMPTY_BRACKETS = Pattern.compile("\\([ \\t]*+\\)");
    private static final Pattern PREFIX =
            Pattern.compile("(!|time([ \\t]++-p)?|coproc([ \\t]++\\w++(?=[ \\t]++[{(]))?)(?=[ \\t])");
    private static final Pattern CASE_END = Pattern.compile(";;&|;;|;&");

    private final Cursor cursor;
    private final ParsedCommands found;
    private final WordReader words;
    private final CommandReader commands;

    Parser(Cursor cursor, ParsedCommands found) {
        this.cursor = cursor;
        this.found = found;
        this.words = new WordReader(cursor, found, this::list);
        this.commands = new CommandReader(cursor, found, words);
    }

    /** What follows the script's end need not be shell: an archive, or notes. */
    void script() {
        while (!found.hasEnded() && hasStatement()) {
            statement();
        }
        cursor.skipBlanks();
        require(found.hasEnded() || cursor.atEnd());
    }

    private void list() {
        cursor.nested(() -> {
            while (hasStatement()) {
                statement();
            }
        });
    }

    private void listThen(String closer) {
        require(hasStatement());
        list();
        require(closer.equals(")") ? cursor.take(closer) : cursor.takeKeyword(closer));
    }

    private boolean hasStatement() {
        cursor.skipLines();
        return !atListEnd();
    }

    private boolean atListEnd() {
        return cursor.atEnd()
                || cursor.at(")")
                || cursor.at(";;")
                || cursor.at(";&")
                || CLOSERS.stream().anyMatch(cursor::atKeyword);
    }

    private void statement() {
        int first = found.count();
        andOr();
        if (cursor.take("&")) {
            found.surround(first, BACKGROUND, SUBSHELL);
        } else {
            require(cursor.at("\n") || atListEnd() || cursor.take(";"));
        }
    }

    private void andOr() {
        int first = found.count();
        pipeline();
        int second = found.count();
        int tested = first;
        while (cursor.at("&&") || cursor.at("||")) {
            if (cursor.at("||")) {
                tested = found.count();
            }
            cursor.skip(2);
            cursor.skipLines();
            pipeline();
        }
        found.surround(first, tested, TESTED);
        found.surround(second, CONDITIONAL);
    }

    private void pipeline() {
        int first = found.count();
        while (!cursor.take(PREFIX).isEmpty()) {
            cursor.skipBlanks();
        }
        command();
        boolean piped = false;
        while (!cursor.at("||") && (cursor.take("|&") || cursor.take("|"))) {
            piped = true;
            cursor.skipLines();
            command();
        }
        if (piped) {
            found.surround(first, PIPELINE, SUBSHELL);
        }
    }

    private void command() {
        if (function() || compound()) {
            do {
                cursor.skipBlanks();
            } while (commands.redirection());
        } else {
            require(!atListEnd());
            commands.command();
        }
    }

    private boolean function() {
        if (cursor.takeKeyword("function")) {
            cursor.skipBlanks();
        } else if (!cursor.at(FUNCTION_HEAD)) {
            return false;
        }
        int start = cursor.position();
        while (!Cursor.endsWord(cursor.peek())) {
            cursor.next();
        }
        found.addFunction(cursor.since(start));
        cursor.skipBlanks();
        cursor.take(EMPTY_BRACKETS);
        cursor.skipLines();
        int first = found.count();
        require(compound());
        found.surround(first, FUNCTION);
        return true;
    }

    private boolean compound() {
        int first = found.count();
        if (words.arithmetic()) {
            return true;
        } else if (cursor.take("(")) {
            listThen(")");
            found.surround(first, SUBSHELL);
        } else if (cursor.takeKeyword("{")) {
            listThen("}");
        } else if (cursor.takeKeyword("[[")) {
            test();
        } else if (cursor.takeKeyword("if")) {
            branches();
        } else if (cursor.takeKeyword("case")) {
            cases();
        } else if (cursor.takeKeyword("while") || cursor.takeKeyword("until")) {
            listThen("do");
            found.surround(first, TESTED, LOOP);
            loopBody("done");
        } else if (cursor.takeKeyword("for") || cursor.takeKeyword("select")) {
            forLoop();
        } else {
            return false;
        }
        return true;
    }

    /** Inside {@code [[ ]]}, the shell's operators are only part of the expression. */
    private void test() {
        for (cursor.skipLines(); !cursor.takeKeyword("]]"); cursor.skipLines()) {
            if (Cursor.endsWord(cursor.peek())) {
                cursor.next();
            } else {
                words.operand();
            }
        }
    }

    private void branches() {
        condition();
        int first = found.count();
        list();
        while (cursor.takeKeyword("elif")) {
            condition();
            list();
        }
        if (cursor.takeKeyword("else")) {
            list();
        }
        require(cursor.takeKeyword("fi"));
        found.surround(first, CONDITIONAL);
    }

    private void condition() {
        int first = found.count();
        listThen("then");
        found.surround(first, TESTED);
    }

    private void cases() {
        cursor.skipBlanks();
        words.word();
        cursor.skipLines();
        require(cursor.takeKeyword("in"));
        int first = found.count();
        for (cursor.skipLines(); !cursor.takeKeyword("esac"); cursor.skipLines()) {
            cursor.take("(");
            do {
                cursor.skipBlanks();
                words.word();
                cursor.skipBlanks();
            } while (cursor.take("|"));
            require(cursor.take(")"));
            list();
            require(!cursor.take(CASE_END).isEmpty() || cursor.atKeyword("esac"));
        }
        found.surround(first, CONDITIONAL);
    }

    private void forLoop() {
        cursor.skipBlanks();
        if (!words.arithmetic()) {
            found.markUnstable(words.word().prefix());
            cursor.skipLines();
            if (cursor.takeKeyword("in")) {
                for (cursor.skipBlanks(); words.atWord(); cursor.skipBlanks()) {
                    words.word();
                }
            }
        }
        cursor.skipBlanks();
        cursor.take(";");
        cursor.skipLines();
        boolean braces = cursor.takeKeyword("{");
        require(braces || cursor.takeKeyword("do"));
        loopBody(braces ? "}" : "done");
    }

    private void loopBody(String closer) {
        int first = found.count();
        listThen(closer);
        found.surround(first, CONDITIONAL, LOOP);
    }
}
