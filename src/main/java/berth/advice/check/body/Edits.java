package berth.advice.check.body;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.advice.shell.Command;
import berth.advice.shell.Context;
import berth.advice.shell.Word;
import java.util.List;
import java.util.Optional;

/** Changes to commands. */
final class Edits {
    private Edits() {}

    static Span span(Word word) {
        return new Span(word.start(), word.end());
    }

    static boolean startsLine(Subject subject, Command command) {
        return indentation(subject, command).isBlank();
    }

    /** Has these commands run just before that one. Empty where that would tear a pipeline or a substitution. */
    static Optional<Fix> before(Subject subject, Command command, List<String> commands) {
        if (!startsLine(subject, command)) {
            return command.in(Context.SUBSHELL)
                    ? Optional.empty()
                    : Optional.of(Fix.insert(command.start(), String.join("; ", commands) + "; "));
        }
        String lineBreak = "\n" + indentation(subject, command);
        return followsPipe(subject.text(), command.start())
                ? Optional.empty()
                : Optional.of(Fix.insert(command.start(), String.join(lineBreak, commands) + lineBreak));
    }

    /** Has the launcher start the call. */
    static Fix under(String launcher, Call call) {
        Call outermost = call.outermost();
        return Fix.insert(outermost.words().get(outermost.is("exec") ? 1 : 0).start(), launcher + " ");
    }

    /** A finding with this help, and with the correction if there is one. */
    static Finding help(Finding finding, String advice, Optional<Fix> correction) {
        return finding.withHelp(advice).withFix(correction.orElse(null));
    }

    private static boolean followsPipe(String text, int offset) {
        String above = text.substring(0, offset).stripTrailing();
        return above.endsWith("|") || above.endsWith("\\");
    }

    private static String indentation(Subject subject, Command command) {
        return subject.text().substring(subject.lines().at(command.start()).start(), command.start());
    }
}
