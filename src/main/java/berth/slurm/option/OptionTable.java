package berth.slurm.option;

import berth.model.Caller;
import berth.model.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A command's options. Refused ones are in the table too, so that an abbreviation means here what it means to Slurm.
 *
 * @param nameOrder in which to list what an ambiguous abbreviation could mean; ties keep the table's order
 */
public record OptionTable(List<Option> options, Comparator<String> nameOrder) {
    public OptionTable {
        options = List.copyOf(options);
    }

    public OptionTable(List<Option> options) {
        this(options, (_, _) -> 0);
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
        for (Option option : options) {
            for (String name : option.variables()) {
                String value = caller.environment().get(name);
                if (value != null && (option.takes() != Option.Takes.NOTHING || turnsOn(value))) {
                    settings.add(Getopt.setting(option, new Word(value, "$" + name), true));
                }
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

    private static boolean turnsOn(String value) {
        return value.isEmpty() || value.equalsIgnoreCase("yes") || value.matches("[+-]?0*[1-9].*");
    }

    private static List<Word> onCommandLine(List<String> words) {
        return words.stream().map(word -> new Word(word, "")).toList();
    }
}
