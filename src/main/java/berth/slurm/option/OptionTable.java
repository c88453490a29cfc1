package berth.slurm.option;

import berth.model.Caller;
import berth.model.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A command's options. Refused ones are in the table too, so that an abbreviation means here what it means to Slurm.
 */
public final class OptionTable {
    private record Variable(String name, Option option) {}

    private final List<Option> options;
    private final Comparator<String> nameOrder;
    private final Map<String, Option> byLongName = new HashMap<>();
    private final Map<String, Option> byLetter = new HashMap<>();
    private final List<Variable> variables = new ArrayList<>();

    public OptionTable(List<Option> options) {
        this(options, (_, _) -> 0);
    }

    /** {@code nameOrder} is that in which to list what an ambiguous abbreviation could mean; ties keep the table's order. */
    OptionTable(List<Option> options, Comparator<String> nameOrder) {
        this.options = List.copyOf(options);
        this.nameOrder = nameOrder;
        for (Option option : options) {
            byLetter.putIfAbsent(option.letter(), option);
            for (String name : option.longNames()) {
                byLongName.putIfAbsent(name, option);
            }
            for (String name : option.variables()) {
                variables.add(new Variable(name, option));
            }
        }
    }

    public List<Option> options() {
        return options;
    }

    /** An option that has the name of one already here takes its place. */
    public OptionTable plus(List<Option> more) {
        var byName = new LinkedHashMap<String, Option>();
        Stream.concat(options.stream(), more.stream()).forEach(option -> byName.put(option.name(), option));
        return new OptionTable(List.copyOf(byName.values()), nameOrder);
    }

    /** Options may stand anywhere among the operands. */
    public Arguments parse(List<String> words) {
        return new Getopt(this, onCommandLine(words)).read(false);
    }

    /** The first operand is a program, and all after it is that program's. */
    public Arguments parseUpToProgram(List<String> words) {
        return new Getopt(this, onCommandLine(words)).read(true);
    }

    /** The options that the caller's variables set. An empty variable is set, as it is to Slurm. */
    public Arguments parseVariables(Caller caller) {
        var settings = new ArrayList<Arguments.Setting>();
        for (Variable variable : variables) {
            String value = caller.environment().get(variable.name);
            if (value != null && (variable.option.takes() != Option.Takes.NOTHING || turnsOn(value))) {
                settings.add(Getopt.setting(variable.option, new Word(value, "$" + variable.name), true));
            }
        }
        return new Arguments(settings, List.of(), false);
    }

    /** The long option that a mistyped one was meant to be. A slip seldom changes the start: "--image" is none for "--usage". */
    public Optional<String> nearest(String typed) {
        String start = typed.substring(0, Math.min(2, typed.length())).toLowerCase(Locale.ROOT);
        return Spelling.nearest(
                typed,
                options.stream()
                        .flatMap(option -> option.longNames().stream())
                        .filter(name -> start.indexOf(name.charAt(0)) >= 0)
                        .toList());
    }

    public String help() {
        var help = new StringBuilder();
        for (Option option : options) {
            boolean works = option.support() == Option.Support.HONOURED || option.support() == Option.Support.OWN;
            if (works && !option.help().isEmpty()) {
                String synopsis = (option.letter().isEmpty() ? "    " : "") + option.synopsis();
                help.append("  %-34s %s\n".formatted(synopsis, option.help()));
            }
        }
        return help.toString();
    }

    /** By a whole long name. */
    Optional<Option> named(String name) {
        return Optional.ofNullable(byLongName.get(name));
    }

    Optional<Option> lettered(String letter) {
        return Optional.ofNullable(byLetter.get(letter));
    }

    /** The long names that an abbreviation could stand for. Those of later releases count only if no older one fits. */
    List<String> completions(String prefix) {
        List<String> older = completions(prefix, false);
        return older.isEmpty() ? completions(prefix, true) : older;
    }

    private List<String> completions(String prefix, boolean later) {
        return options.stream()
                .filter(option -> option.support() != Option.Support.OWN && option.later() == later)
                .flatMap(option -> option.longNames().stream())
                .filter(name -> name.startsWith(prefix))
                .sorted(nameOrder)
                .toList();
    }

    private static boolean turnsOn(String value) {
        return value.isEmpty() || value.equalsIgnoreCase("yes") || value.matches("[+-]?0*[1-9].*");
    }

    private static List<Word> onCommandLine(List<String> words) {
        return words.stream().map(word -> new Word(word, "")).toList();
    }
}
