package berth.slurm.option;

import static java.util.Map.entry;

import berth.model.Caller;
import berth.model.Problem;
import berth.model.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;

/**
 * One of sbatch's options, judged by itself, so that a bad one does not hide the rest.
 *
 * @param name the option's full name; as typed, if it is unknown; empty for a stray word
 * @param first the index of its word; {@code last} is that of its value's
 * @param source the variable that set it, as "$NAME", or empty
 * @param complaint sbatch's own, unless it is sound
 * @param setting this option alone, if it is sound
 */
public record JudgedOption(
        Verdict verdict,
        String name,
        String value,
        int first,
        int last,
        String source,
        String complaint,
        Arguments setting) {
    public enum Verdict {
        SOUND,
        /** No option has that name, or several start with it. */
        UNKNOWN,
        /** Slurm has it, and berth's own queue does not. */
        UNSUPPORTED,
        BAD_VALUE,
        MISSING_VALUE,
        /** A word that belongs to no option. */
        STRAY
    }

    /** Other schedulers' words, and other guesses that no spelling would find. */
    private static final Map<String, String> MISTAKEN_NAMES = Map.ofEntries(
            entry("walltime", "time"),
            entry("time-limit", "time"),
            entry("queue", "partition"),
            entry("memory", "mem"),
            entry("name", "job-name"),
            entry("workdir", "chdir"),
            entry("project", "account"),
            entry("cpus", "cpus-per-task"),
            entry("gpu", "gpus"),
            entry("email", "mail-user"));

    /** The words of a script's directives. To Slurm they are one list, though a line's end says what was meant. */
    public static List<JudgedOption> words(List<String> words, IntPredicate endsLine) {
        var found = new ArrayList<JudgedOption>();
        for (int i = 0; i < words.size(); i = found.getLast().last + 1) {
            boolean followed = i + 1 < words.size()
                    && !(endsLine.test(i) && words.get(i + 1).startsWith("-"));
            found.addAll(at(i, words.subList(i, followed ? i + 2 : i + 1), endsLine.test(i)));
        }
        return found;
    }

    /** The text after a directive's mark. */
    public static List<JudgedOption> line(String text) {
        List<String> words = DirectiveLine.of(text).words();
        return words(words.subList(0, Math.min(words.size(), Directives.MOST_LINES)), _ -> false);
    }

    /** Options that {@link LenientOptions} has read. */
    public static List<JudgedOption> commandLine(Arguments lenient) {
        return lenient.settings().stream().map(setting -> judge(setting, 0, 0)).toList();
    }

    public static List<JudgedOption> variables(Caller caller) {
        return commandLine(LenientOptions.SBATCH.parseVariables(caller));
    }

    public static Optional<Option> option(String name) {
        return JobOptions.SBATCH.options().stream()
                .filter(option -> option.name().equals(name))
                .findFirst();
    }

    /** Whether sbatch has this option, whatever is wrong with its value. */
    public boolean isKnown() {
        return verdict != Verdict.UNKNOWN && verdict != Verdict.STRAY;
    }

    public boolean isSound() {
        return verdict == Verdict.SOUND;
    }

    /** The option that this is, or was most likely meant to be. */
    public Optional<String> meant() {
        if (isKnown()) {
            return Optional.of(name);
        }
        if (verdict == Verdict.STRAY) {
            return value.contains("=")
                    ? option(value.substring(0, value.indexOf('='))).map(Option::name)
                    : Optional.empty();
        }
        String typed = name.replace('_', '-').replaceFirst("^-+", "");
        return Optional.ofNullable(MISTAKEN_NAMES.get(typed)).or(() -> JobOptions.SBATCH.nearest(typed));
    }

    /** {@code words} are the one at {@code index}, and the next if that could be its value. */
    private static List<JudgedOption> at(int index, List<String> words, boolean endsLine) {
        String word = words.getFirst();
        if (!word.startsWith("-") || word.matches("--?")) {
            return List.of(fault(Verdict.STRAY, "", word, index, index, ""));
        }
        if (word.matches("(?s)-[a-z][a-z-]+(=.*)?")
                && option(Text.split(word.substring(1), '=').getFirst()).isPresent()) {
            // Slurm would take "-output=x" for -o with the value "utput=x".
            return List.of(unknown(index, words, endsLine, "a long option takes two dashes"));
        }
        try {
            var getopt = new Getopt(
                    LenientOptions.SBATCH,
                    words.stream().map(text -> new Word(text, "")).toList());
            List<Arguments.Setting> settings = getopt.readNext();
            int last = index + words.size() - getopt.wordsLeft() - 1;
            return settings.stream().map(setting -> judge(setting, index, last)).toList();
        } catch (BadOption bad) {
            return List.of(malformed(index, words, endsLine, bad.getMessage()));
        }
    }

    private static JudgedOption malformed(int index, List<String> words, boolean endsLine, String complaint) {
        String[] parts = words.getFirst().split("=", 2);
        return asIfGivenAValue(parts[0])
                .map(known -> parts.length == 1
                        ? fault(Verdict.MISSING_VALUE, known.name(), "", index, index, complaint)
                        : fault(Verdict.BAD_VALUE, known.name(), parts[1], index, index, complaint))
                .orElseGet(() -> unknown(index, words, endsLine, complaint));
    }

    /** A plain word after it on its line is taken for its value, and not for a second mistake. */
    private static JudgedOption unknown(int index, List<String> words, boolean endsLine, String complaint) {
        String[] parts = words.getFirst().split("=", 2);
        String name = parts[0].replaceFirst("^--?", "");
        return parts.length == 1
                        && !endsLine
                        && words.size() > 1
                        && !words.getLast().startsWith("-")
                ? fault(Verdict.UNKNOWN, name, words.getLast(), index, index + 1, complaint)
                : fault(Verdict.UNKNOWN, name, parts.length == 1 ? "" : parts[1], index, index, complaint);
    }

    private static Optional<Arguments.Setting> asIfGivenAValue(String typed) {
        try {
            return new Getopt(LenientOptions.SBATCH, List.of(new Word(typed, ""), new Word("", "")))
                    .readNext().reversed().stream().findFirst();
        } catch (BadOption unknown) {
            return Optional.empty();
        }
    }

    private static JudgedOption judge(Arguments.Setting lenient, int first, int last) {
        String name = lenient.name();
        Word value = lenient.value();
        Optional<Option> option = option(name);
        if (option.isEmpty()) {
            return fault(Verdict.UNKNOWN, name, value.text(), first, last, "unrecognized option '--" + name + "'");
        }
        try {
            Arguments.Setting setting =
                    Getopt.setting(option.get(), new Word(value.text(), ""), lenient.fromVariable());
            return new JudgedOption(
                    Verdict.SOUND,
                    name,
                    value.text(),
                    first,
                    last,
                    value.source(),
                    "",
                    new Arguments(List.of(setting), List.of(), false));
        } catch (Problem bad) {
            Verdict verdict =
                    option.get().support() == Option.Support.REFUSED ? Verdict.UNSUPPORTED : Verdict.BAD_VALUE;
            return new JudgedOption(
                    verdict, name, value.text(), first, last, value.source(), bad.getMessage(), Arguments.NONE);
        }
    }

    private static JudgedOption fault(
            Verdict verdict, String name, String value, int first, int last, String complaint) {
        return new JudgedOption(verdict, name, value, first, last, "", complaint, Arguments.NONE);
    }
}
