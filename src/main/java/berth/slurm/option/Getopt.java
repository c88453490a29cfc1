package berth.slurm.option;

import static java.util.stream.Collectors.joining;

import berth.model.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Reads one list of words as GNU getopt does, with its messages. */
final class Getopt {
    private static final int MOST_OPTIONS = 10_000;

    private final OptionTable table;
    private final Deque<Word> rest;
    private final List<Arguments.Setting> settings = new ArrayList<>();

    Getopt(OptionTable table, List<Word> words) {
        this.table = table;
        this.rest = new ArrayDeque<>(words);
    }

    Arguments read(boolean stopAtOperand) {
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
                readLong(word);
            } else {
                readShort(word);
            }
        }
        return new Arguments(settings, operands, dashes);
    }

    /** What the next word, which starts with a dash, sets. After a fault, reading goes on with the word after it. */
    List<Arguments.Setting> readNext() {
        int before = settings.size();
        Word word = rest.removeFirst();
        if (word.text().startsWith("--")) {
            readLong(word);
        } else {
            readShort(word);
        }
        return List.copyOf(settings.subList(before, settings.size()));
    }

    int wordsLeft() {
        return rest.size();
    }

    /** Throws if the option is refused or its value is bad. */
    static Arguments.Setting setting(Option option, Word value, boolean fromVariable) {
        return value.read(text -> {
            if (option.support() == Option.Support.REFUSED) {
                throw unsupported(option);
            }
            option.check().accept(text);
            return new Arguments.Setting(option, value, fromVariable);
        });
    }

    private void readLong(Word word) {
        int equals = word.text().indexOf('=');
        String name = fullName(word.text().substring(2, equals < 0 ? word.text().length() : equals), word);
        Option option = table.named(name).orElseThrow();
        if (equals >= 0 && option.takes() == Option.Takes.NOTHING) {
            throw syntax(word, "option '--" + name + "' doesn't allow an argument");
        }
        if (equals >= 0 || option.takes() != Option.Takes.VALUE) {
            add(option, new Word(equals < 0 ? "" : word.text().substring(equals + 1), word.source()));
        } else if (rest.isEmpty()) {
            throw syntax(word, "option '--" + name + "' requires an argument");
        } else {
            add(option, rest.removeFirst());
        }
    }

    private void readShort(Word word) {
        for (int i = 1; i < word.text().length(); i++) {
            String letter = Character.toString(word.text().codePointAt(i));
            Option option = table.lettered(letter)
                    .orElseThrow(() -> syntax(word, "invalid option -- '" + Text.printable(letter) + "'"));
            String attached =
                    option.takes() == Option.Takes.NOTHING ? "" : word.text().substring(i + 1);
            boolean takesNext = option.takes() == Option.Takes.VALUE && attached.isEmpty();
            if (takesNext && rest.isEmpty()) {
                throw syntax(word, "option requires an argument -- '" + letter + "'");
            }
            add(option, takesNext ? rest.removeFirst() : new Word(attached, word.source()));
            if (option.takes() != Option.Takes.NOTHING) {
                return;
            }
        }
    }

    private void add(Option option, Word value) {
        if (settings.size() == MOST_OPTIONS) {
            throw syntax(value, "more than " + MOST_OPTIONS + " options");
        }
        settings.add(setting(option, value, false));
    }

    private String fullName(String typed, Word word) {
        if (table.named(typed).isPresent()) {
            return typed;
        }
        List<String> candidates = table.completions(typed);
        if (candidates.isEmpty()) {
            throw syntax(word, "unrecognized option '" + Text.printable(word.text()) + "'" + hint(typed));
        }
        if (candidates.stream().map(table::named).distinct().count() > 1) {
            String choices =
                    candidates.stream().map(name -> " '--" + name + "'").collect(joining());
            throw syntax(word, "option '" + Text.printable(word.text()) + "' is ambiguous; possibilities:" + choices);
        }
        return candidates.getFirst();
    }

    private String hint(String typed) {
        if (typed.equals("on")) {
            return "\nit goes before the command: berth --on TARGET COMMAND";
        }
        return table.nearest(typed)
                .map(nearest -> "\ndid you mean --" + nearest + "?")
                .orElse("");
    }

    private static BadOption unsupported(Option option) {
        boolean hasBothForms = !option.letter().isEmpty() && !option.letter().equals(option.name());
        return new BadOption(
                BadOption.Kind.VALUE,
                "berth does not support " + (hasBothForms ? "-" + option.letter() + "/" : "") + option.spelled()
                        + (option.help().isEmpty() ? "; --help lists the options that it does" : ": " + option.help()));
    }

    private static BadOption syntax(Word word, String message) {
        return new BadOption(BadOption.Kind.SYNTAX, word.locate(message));
    }
}
