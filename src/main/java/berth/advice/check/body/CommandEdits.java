package berth.advice.check.body;

import berth.advice.check.Fix;
import berth.advice.check.Subject;
import berth.advice.shell.Command;
import berth.advice.shell.Context;
import java.util.List;
import java.util.Optional;

/** Changes to commands. */
final class CommandEdits {
    private CommandEdits() {}

    /** Inserts lines to run just before the command. Empty where that would tear a pipeline or a substitution. */
    static Optional<Fix> before(Subject subject, Command command, List<String> commands) {
        String indentation = subject.lines().before(command.start());
        if (!indentation.isBlank()) {
            return command.in(Context.SUBSHELL)
                    ? Optional.empty()
                    : Optional.of(Fix.insert(command.start(), String.join("; ", commands) + "; "));
        }
        String lineBreak = "\n" + indentation;
        return followsPipe(subject.text(), command.start())
                ? Optional.empty()
                : Optional.of(Fix.insert(command.start(), String.join(lineBreak, commands) + lineBreak));
    }

    /** Puts a launcher in front of the call, and of its wrappers. */
    static Fix under(String launcher, Call call) {
        Call outermost = call.outermost();
        return Fix.insert(outermost.words().get(outermost.is("exec") ? 1 : 0).start(), launcher + " ");
    }

    private static boolean followsPipe(String text, int offset) {
        String above = text.substring(0, offset).stripTrailing();
        return above.endsWith("|") || above.endsWith("\\");
    }
}
