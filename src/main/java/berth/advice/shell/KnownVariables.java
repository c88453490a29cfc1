package berth.advice.shell;

import berth.advice.shell.Word.Literal;
import berth.advice.shell.Word.Part;
import berth.advice.shell.Word.Variable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Puts in the values of the variables that are certain: those that the script assigns once, unconditionally, to what is
 * itself certain, with no unseen code between there and the use.
 */
final class KnownVariables {
    /** Variables made of each other could double on each line. */
    private static final int MAX_LENGTH = 1024;

    private static final Pattern SET_BY_SHELL =
            Pattern.compile("_|BASH.*|(OLD)?PWD|S?RANDOM|SECONDS|LINENO|REPLY|OPT(ARG|IND)");
    private static final Pattern STAYS_ONE_WORD = Pattern.compile("[^\\s*?\\[(]+");

    private final Set<String> unstable;
    private final Map<String, String> known = new HashMap<>();
    private boolean splitsAsUsual = true;

    private KnownVariables(List<Command> commands, Set<String> changed) {
        unstable = new HashSet<>(changed);
        var assigned = new HashSet<String>();
        for (Command command : commands) {
            for (Assignment assignment : command.declares() ? command.assignments() : List.<Assignment>of()) {
                String name = assignment.name();
                if (!assigned.add(name)
                        || !command.certain()
                        || command.in(Context.SUBSHELL)
                        || SET_BY_SHELL.matcher(name).matches()) {
                    unstable.add(name);
                }
                splitsAsUsual &= !name.equals("IFS");
            }
        }
    }

    /** @param changed the variables that something other than an assignment may change */
    static List<Command> fillIn(List<Command> commands, Set<String> changed) {
        var values = new KnownVariables(commands, changed);
        List<Command> filled = commands.stream().map(values::next).toList();
        // Unseen code in a function may run at any point. Other unseen code may run before a loop or function above it.
        if (filled.stream().anyMatch(command -> command.opaque() && command.in(Context.FUNCTION))) {
            return commands;
        }
        int lastOpaque = IntStream.range(0, filled.size())
                .filter(i -> filled.get(i).opaque())
                .max()
                .orElse(-1);
        return IntStream.range(0, filled.size())
                .mapToObj(i -> (i <= lastOpaque && runsAgain(commands.get(i)) ? commands : filled).get(i))
                .toList();
    }

    private static boolean runsAgain(Command command) {
        return command.in(Context.LOOP) || command.in(Context.FUNCTION);
    }

    private Command next(Command written) {
        // In "A=1 B=$A program", B has the new value.
        if (!written.declares() && written.assignments().size() > 1) {
            written.assignments().forEach(assignment -> known.remove(assignment.name()));
        }
        List<Assignment> assignments = written.assignments().stream()
                .map(each -> new Assignment(each.start(), each.name(), fill(each.value())))
                .toList();
        var command = new Command(
                written.start(),
                written.end(),
                assignments,
                written.words().stream().map(this::fill).toList(),
                written.context());
        if (command.opaque()) {
            known.clear();
        } else if (command.declares()) {
            for (Assignment assignment : assignments) {
                assignment
                        .value()
                        .value()
                        .filter(value -> !unstable.contains(assignment.name()) && value.length() <= MAX_LENGTH)
                        .ifPresent(value -> known.put(assignment.name(), value));
            }
        }
        return command;
    }

    private Word fill(Word word) {
        return new Word(
                word.start(), word.end(), word.parts().stream().map(this::fill).toList());
    }

    private Part fill(Part part) {
        if (part instanceof Variable(String name, boolean quoted)) {
            String value = known.get(name);
            if (value != null
                    && (quoted
                            || (splitsAsUsual && STAYS_ONE_WORD.matcher(value).matches()))) {
                return new Literal(value);
            }
        }
        return part;
    }
}
