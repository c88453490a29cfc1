package berth.advice.shell;

import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * A simple command. Its span takes in its redirections.
 *
 * @param assignments those before its name; or, for {@code export}, {@code declare} and their like, its arguments
 * @param words its name and other arguments; none if it only assigns
 */
public record Command(int start, int end, List<Assignment> assignments, List<Word> words, Set<Context> context) {
    static final Set<String> DECLARERS = Set.of("export", "declare", "typeset", "readonly", "local");

    public Command {
        assignments = List.copyOf(assignments);
        words = List.copyOf(words);
        context = Set.copyOf(context);
    }

    /** The program's name without its folder, or "" if it has none or that is unknown. */
    public String name() {
        return words.isEmpty() ? "" : words.getFirst().fileName();
    }

    public boolean is(String... names) {
        return Arrays.asList(names).contains(name());
    }

    public List<Word> arguments() {
        return words.isEmpty() ? words : words.subList(1, words.size());
    }

    public boolean in(Context surrounding) {
        return context.contains(surrounding);
    }

    /** Whether it runs, once, if the script gets that far. */
    public boolean certain() {
        return !in(Context.CONDITIONAL) && !in(Context.LOOP) && !in(Context.FUNCTION);
    }

    /** Whether it runs unseen code in the script's own shell, so that anything may be different afterwards. */
    public boolean opaque() {
        return is("source", ".", "eval") || (!words.isEmpty() && name().isEmpty());
    }

    /** Whether its assignments outlast it, unlike those of {@code NAME=value program}. */
    public boolean declares() {
        return words.isEmpty() || DECLARERS.contains(name());
    }

    Command within(Set<Context> surroundings) {
        return new Command(start, end, assignments, words, surroundings);
    }
}
