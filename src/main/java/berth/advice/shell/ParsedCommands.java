package berth.advice.shell;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What the parser has met so far. A command's surroundings are often known only after it, as with a closing {@code &},
 * so they are added to all the commands since some point.
 */
final class ParsedCommands {
    private static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w*");

    private record Entry(Command command, Set<Context> context) {}

    private final List<Entry> entries = new ArrayList<>();
    private final Set<String> functions = new HashSet<>();
    private final Set<String> unstable = new HashSet<>();

    void add(int start, int end, List<Assignment> assignments, List<Word> words) {
        entries.add(new Entry(new Command(start, end, assignments, words, Set.of()), EnumSet.noneOf(Context.class)));
    }

    int count() {
        return entries.size();
    }

    void surround(int from, Context... context) {
        surround(from, count(), context);
    }

    void surround(int from, int to, Context... context) {
        entries.subList(from, to).forEach(entry -> Collections.addAll(entry.context(), context));
    }

    void addFunction(String name) {
        functions.add(name);
    }

    /** Notes that any variable named in this text may be changed, by something other than a plain assignment. */
    void markUnstable(String source) {
        NAME.matcher(source).results().forEach(name -> unstable.add(name.group()));
    }

    /** Whether the last command is certain to end the script. */
    boolean hasEnded() {
        if (entries.isEmpty() || !entries.getLast().context().isEmpty()) {
            return false;
        }
        Command last = entries.getLast().command();
        return last.is("exit") || (last.is("exec") && !last.arguments().isEmpty());
    }

    List<Command> commands() {
        return entries.stream()
                .map(entry -> entry.command().within(entry.context()))
                .toList();
    }

    Set<String> functions() {
        return functions;
    }

    Set<String> unstable() {
        return unstable;
    }
}
