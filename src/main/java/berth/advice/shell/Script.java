package berth.advice.shell;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a script may run. It ends at an {@code exit} or {@code exec} that it is certain to reach.
 *
 * @param commands its simple commands, as written; those of a {@code $(...)} come before the command that holds it
 * @param functions the names of those that it defines
 * @param comments where each starts, in order; a {@code #} in quotes or in a here-document starts none
 * @param readsProfile whether its first line asks for a login or interactive shell, which runs the user's own files
 */
public record Script(List<Command> commands, Set<String> functions, List<Integer> comments, boolean readsProfile) {
    /** In characters. */
    static final int MAX_SIZE = 1 << 20;

    public Script {
        commands = List.copyOf(commands);
        functions = Set.copyOf(functions);
        comments = List.copyOf(comments);
    }

    /** Empty if the text is not for bash or sh, has a mistake of syntax, or is too large or too deeply nested. */
    public static Optional<Script> read(String text) {
        Shebang shebang = Shebang.of(text);
        if (text.length() > MAX_SIZE || !shebang.isShell()) {
            return Optional.empty();
        }
        var cursor = new Cursor(text);
        var found = new ParsedCommands();
        try {
            new Parser(cursor, found).script();
        } catch (Cursor.Unreadable _) {
            return Optional.empty();
        }
        List<Command> commands = KnownVariables.fillIn(found.commands(), found.unstable());
        return Optional.of(new Script(commands, found.functions(), cursor.comments(), shebang.readsProfile()));
    }

    /** The commands that have any of these names. */
    public List<Command> named(String... names) {
        return commands.stream().filter(command -> command.is(names)).toList();
    }
}
