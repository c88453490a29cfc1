package berth.slurm;

import static java.util.stream.Collectors.joining;

import berth.model.Caller;
import berth.model.Spelling;
import berth.model.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/**
 * A command's options, read as GNU getopt reads them. Refused options are in the table too, so that an abbreviation
 * means here what it means to Slurm.
 */
public record OptionTable(List<Option> options) {
    public OptionTable {
        options = List.copyOf(options);
    }

    public static OptionTable of(List<Option> first, List<Option> second) {
        return new OptionTable(first).plus(second);
    }

    public OptionTable plus(List<Option> more) {
        return new OptionTable(Stream.concat(options.stream(), more.stream()).toList());
    }

    /** Options may stand anywhere among the operands. */
    public Arguments parse(List<String> words) {
        return parse(onCommandLine(words), false);
    }

    /** The first operand is a program, and all after it is that program's. */
    public Arguments parseUpToProgram(List<String> words) {
        return parse(onCommandLine(words), true);
    }

    /** The options that variables with this prefix set. */
    Arguments parseVariables(String prefix, Caller caller) {
        var settings = new ArrayList<Arguments.Setting>();
        for (Option option : options) {
            if (!option.variable().isEmpty()) {
                String name = prefix + option.variable();
                caller.variable(name).ifPresent(value -> settings.add(setting(option, new Word(value, "$" + name))));
            }
        }
        return new Arguments(settings, List.of(), false);
    }

    public String help() {
        var help = new StringBuilder();
        for (Option option : options) {
            if (!option.help().isEmpty()) {
                String synopsis = (option.letter().isEmpty() ? "    " : "") + option.synopsis();
                help.append("  %-30s %s\n".formatted(synopsis, option.help()));
            }
        }
        return help.toString();
    }

    Arguments parse(List<Word> words, boolean stopAtOperand) {
        var rest = new ArrayDeque<>(words);
        var settings = new ArrayList<Arguments.Setting>();
        var operands = new ArrayList<String>();
        boolean dashes = false;
        while (!rest.isEmpty()) {
            Word word = rest.removeFirst();
            String text = word.text();
            if (dashes || (stopAtOperand && !operands.isEmpty()) || !text.startsWith("-") || text.equals("-")) {
                operands.add(text);
            } else if (text.equals("--")) {
                dashes = true;
            } else if (text.startsWith("--")) {
                settings.add(longOption(word, rest));
            } else {
                settings.addAll(shortOptions(word, rest));
            }
        }
        return new Arguments(settings, operands, dashes);
    }

    private Arguments.Setting longOption(Word word, Deque<Word> rest) {
        int equals = word.text().indexOf('=');
        Option option = named(word.text().substring(2, equals < 0 ? word.text().length() : equals), word);
        if (equals >= 0 && option.takes() == Option.Takes.NOTHING) {
            throw syntax(word, "option '--" + option.name() + "' doesn't allow an argument");
        }
        if (equals >= 0 || option.takes() != Option.Takes.VALUE) {
            return setting(option, new Word(equals < 0 ? "" : word.text().substring(equals + 1), word.source()));
        }
        if (rest.isEmpty()) {
            throw syntax(word, "option '--" + option.name() + "' requires an argument");
        }
        return setting(option, rest.removeFirst());
    }

    private List<Arguments.Setting> shortOptions(Word word, Deque<Word> rest) {
        var settings = new ArrayList<Arguments.Setting>();
        for (int i = 1; i < word.text().length(); i++) {
            String letter = Character.toString(word.text().codePointAt(i));
            Option option = options.stream()
                    .filter(each -> each.letter().equals(letter))
                    .findFirst()
                    .orElseThrow(() -> syntax(word, "invalid option -- '" + Text.printable(letter) + "'"));
            String attached =
                    option.takes() == Option.Takes.NOTHING ? "" : word.text().substring(i + 1);
            boolean takesNext = option.takes() == Option.Takes.VALUE && attached.isEmpty();
            if (takesNext && rest.isEmpty()) {
                throw syntax(word, "option requires an argument -- '" + letter + "'");
            }
            settings.add(setting(option, takesNext ? rest.removeFirst() : new Word(attached, word.source())));
            if (option.takes() != Option.Takes.NOTHING) {
                break;
            }
        }
        return settings;
    }

    private Option named(String name, Word word) {
        var candidates = new ArrayList<Option>();
        for (Option option : options) {
            if (option.name().equals(name)) {
                return option;
            }
            if (option.name().startsWith(name) && option.support() != Option.Support.OWN) {
                candidates.add(option);
            }
        }
        if (candidates.size() == 1) {
            return candidates.getFirst();
        }
        String shown = Text.printable(word.text());
        if (name.equals("on")) {
            throw syntax(
                    word, "unrecognized option '" + shown + "'\nit goes before the command: berth --on TARGET COMMAND");
        }
        if (candidates.isEmpty()) {
            String hint = Spelling.nearest(
                            name, options.stream().map(Option::name).toList())
                    .map(nearest -> "\ndid you mean --" + nearest + "?")
                    .orElse("");
            throw syntax(word, "unrecognized option '" + shown + "'" + hint);
        }
        String choices =
                candidates.stream().map(option -> " '--" + option.name() + "'").collect(joining());
        throw syntax(word, "option '" + shown + "' is ambiguous; possibilities:" + choices);
    }

    private static Arguments.Setting setting(Option option, Word value) {
        if (option.support() == Option.Support.REFUSED) {
            throw new BadOption(
                    BadOption.Kind.VALUE,
                    value.locate("this version of berth does not support "
                            + (option.letter().isEmpty() ? "" : "-" + option.letter() + "/") + "--" + option.name()
                            + "; --help lists the options that it does"));
        }
        return new Arguments.Setting(option, value);
    }

    private static BadOption syntax(Word word, String message) {
        return new BadOption(BadOption.Kind.SYNTAX, word.locate(message));
    }

    private static List<Word> onCommandLine(List<String> words) {
        return words.stream().map(word -> new Word(word, "")).toList();
    }
}
