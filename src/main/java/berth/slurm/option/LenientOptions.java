package berth.slurm.option;

import berth.model.Caller;
import berth.model.Problem;
import berth.model.Spelling;
import berth.model.Text;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Reads sbatch's options without judging them, for a job whose engine will. No option is refused and no value is
 * checked, and a long option that berth does not know, such as a plug-in's, takes a value only after "=".
 */
public final class LenientOptions {
    /** sbatch's options, with none refused and no value checked. */
    static final OptionTable SBATCH = unjudged(JobOptions.SBATCH);

    private static final Pattern LONG_OPTION = Pattern.compile("(?s)--\\w[\\w-]*(=.*)?");

    private LenientOptions() {}

    public static Arguments ofCommandLine(OptionTable table, List<String> words) {
        return acceptingUnknown(unjudged(table), words).parseUpToProgram(words);
    }

    /** For a command whose options may follow its operands. */
    public static Arguments anywhere(OptionTable table, List<String> words) {
        return acceptingUnknown(unjudged(table), words).parse(words);
    }

    /** The command line over the variables over the script's directives, passing over any line that makes no sense. */
    public static Arguments inForce(Arguments commandLine, Caller caller, String script) {
        List<String> header = script.lines()
                .takeWhile(line -> line.isBlank() || line.stripLeading().startsWith("#"))
                .toList();
        Arguments slurms = commandLine
                .over(SBATCH.parseVariables(caller))
                .over(directives(
                        header,
                        line -> line.startsWith("#SBATCH")
                                ? DirectiveLine.of(line.substring("#SBATCH".length()))
                                        .words()
                                : List.of()));
        return slurms.has("ignore-pbs") ? slurms : slurms.over(directives(header, Directives::translated));
    }

    private static Arguments directives(List<String> header, Function<String, List<String>> reader) {
        Arguments directives = Arguments.NONE;
        for (String line : header) {
            try {
                List<String> words = reader.apply(line);
                if (!words.isEmpty()) {
                    directives = acceptingUnknown(SBATCH, words).parse(words).over(directives);
                }
            } catch (Problem _) {
                // The engine will say what is wrong with it.
            }
        }
        return directives;
    }

    /** Refuses what is close to one of the command's own options. Any other that is unknown is the engine's to judge. */
    public static void refuseMisspeltOwn(OptionTable table, Arguments arguments) {
        List<String> own = table.options().stream()
                .filter(option ->
                        option.support() == Option.Support.OWN && option.name().length() > 2)
                .map(Option::name)
                .toList();
        for (String name : unknown(table, arguments)) {
            Spelling.nearest(name, own).ifPresent(nearest -> {
                throw new Problem("unrecognized option '--" + name + "'\ndid you mean --" + nearest + "?");
            });
        }
    }

    /** The names of the options that are not in the table. */
    public static List<String> unknown(OptionTable table, Arguments arguments) {
        return arguments.names().stream().filter(name -> !isKnown(table, name)).toList();
    }

    private static OptionTable unjudged(OptionTable table) {
        return table.plus(table.options().stream()
                .map(option -> option.support() == Option.Support.OWN
                        ? option
                        : option.withSupport(Option.Support.HONOURED).checkedBy(_ -> {}))
                .toList());
    }

    private static OptionTable acceptingUnknown(OptionTable table, List<String> words) {
        List<Option> unknown = words.stream()
                .filter(LONG_OPTION.asMatchPredicate())
                .map(word -> Text.split(word.substring(2), '=').getFirst())
                .filter(name -> !isKnown(table, name))
                .map(name -> Option.own("--" + name + "[=VALUE]", ""))
                .toList();
        return unknown.isEmpty() ? table : table.plus(unknown);
    }

    private static boolean isKnown(OptionTable table, String typed) {
        return table.options().stream()
                .anyMatch(option -> option.support() == Option.Support.OWN
                        ? option.name().equals(typed)
                        : option.longNames().stream().anyMatch(name -> name.startsWith(typed)));
    }
}
