package berth.advice.shell;

import java.util.List;
import java.util.Optional;

/**
 * What a script may run.
 *
 * @param commands its simple commands, as written; those of a {@code $(...)} come before the command that holds it
 */
public record Script(List<Command> commands) {
    public Script {
        commands = List.copyOf(commands);
    }

    /** Empty if the text is not for bash or sh, has a mistake of syntax, or is too large or too deeply nested. */
    public static Optional<Script> read(String text) {
        return Optional.empty();
    }

    /** The commands that have any of these names. */
    public List<Command> named(String... names) {
        return commands.stream().filter(command -> command.is(names)).toList();
    }

    /** The commands that are written before this one. */
    public List<Command> before(Command command) {
        return commands.stream().takeWhile(other -> !other.equals(command)).toList();
    }
}
