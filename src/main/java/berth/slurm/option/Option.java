package berth.slurm.option;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One row of an option table.
 *
 * @param synopsis as in help: "-J, --job-name=NAME"
 * @param name the long form, or the letter of an option that has none
 * @param letter empty if it has no short form
 * @param help what it does; or, unless it is honoured, why it does not
 * @param aliases other long forms
 * @param variables those that set it, of which the last wins
 * @param later whether it came after Slurm 22.05, and so must not take an abbreviation from an older option
 * @param check sees every value as it is read, even one that a later value overrides
 */
@RecordBuilder
public record Option(
        String synopsis,
        String name,
        String letter,
        Takes takes,
        Support support,
        String help,
        List<String> aliases,
        List<String> variables,
        boolean later,
        Consumer<String> check)
        implements OptionBuilder.With {
    public enum Takes {
        NOTHING,
        VALUE,
        /** Only if it is attached, as in "--nice=5". */
        OPTIONAL_VALUE
    }

    public enum Support {
        HONOURED,
        /** Accepted with a warning. Only for options that change neither placement nor results. */
        NO_EFFECT,
        REFUSED,
        /** berth's own, which is never abbreviated, so that it cannot take a prefix from one of Slurm's. */
        OWN
    }

    public Option {
        aliases = List.copyOf(aliases);
        variables = List.copyOf(variables);
    }

    public static Option honoured(String synopsis, String help) {
        return of(synopsis, Support.HONOURED, help);
    }

    public static Option own(String synopsis, String help) {
        return of(synopsis, Support.OWN, help);
    }

    /** The reason is a clause, such as "berth does not set clocks". */
    public static Option withoutEffect(String synopsis, String reason) {
        return of(synopsis, Support.NO_EFFECT, reason);
    }

    /** The reason is a clause, with the way out if there is one. */
    public static Option refused(String synopsis, String reason) {
        return of(synopsis, Support.REFUSED, reason);
    }

    public Option setBy(String... names) {
        return withVariables(List.of(names));
    }

    public Option alias(String... names) {
        return withAliases(List.of(names));
    }

    public Option fromLaterRelease() {
        return withLater(true);
    }

    public Option checkedBy(Consumer<String> parser) {
        return withCheck(parser);
    }

    /** "--job-name", or "-1" for an option that has only a letter. */
    public String spelled() {
        return (name.equals(letter) ? "-" : "--") + name;
    }

    public List<String> longNames() {
        if (name.equals(letter)) {
            return aliases;
        }
        return aliases.isEmpty()
                ? List.of(name)
                : Stream.concat(Stream.of(name), aliases.stream()).toList();
    }

    private static Option of(String synopsis, Support support, String help) {
        int start = synopsis.indexOf("--");
        String letter = start == 0 ? "" : synopsis.substring(1, 2);
        int equals = synopsis.indexOf('=');
        Takes takes =
                equals < 0 ? Takes.NOTHING : synopsis.startsWith("[=", equals - 1) ? Takes.OPTIONAL_VALUE : Takes.VALUE;
        int end = switch (takes) {
            case NOTHING -> synopsis.length();
            case VALUE -> equals;
            case OPTIONAL_VALUE -> equals - 1;
        };
        String name = start < 0 ? letter : synopsis.substring(start + 2, end);
        return new Option(synopsis, name, letter, takes, support, help, List.of(), List.of(), false, _ -> {});
    }
}
