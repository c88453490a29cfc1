package berth.slurm;

import java.util.List;
import java.util.stream.Stream;

/**
 * One row of an option table.
 *
 * @param synopsis as in help: "-J, --job-name=NAME"
 * @param letter empty if it has no short form
 * @param variable the end of the name of the variable that sets it, or empty
 */
public record Option(
        String synopsis, String name, String letter, Takes takes, Support support, String variable, String help) {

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

    public static Option honoured(String synopsis, String help) {
        return of(synopsis, Support.HONOURED, help);
    }

    public static Option own(String synopsis, String help) {
        return of(synopsis, Support.OWN, help);
    }

    static Option withoutEffect(String synopsis) {
        return of(synopsis, Support.NO_EFFECT, "");
    }

    /** Takes synopses with spaces between them, such as "-a,--array= --contiguous --nice[=]". */
    public static List<Option> refused(String synopses) {
        return Stream.of(synopses.strip().split("\\s+"))
                .map(synopsis -> of(synopsis, Support.REFUSED, ""))
                .toList();
    }

    Option setBy(String variableSuffix) {
        return new Option(synopsis, name, letter, takes, support, variableSuffix, help);
    }

    private static Option of(String synopsis, Support support, String help) {
        int start = synopsis.indexOf("--");
        String letter = start > 0 ? synopsis.substring(1, 2) : "";
        Takes takes =
                synopsis.contains("[=") ? Takes.OPTIONAL_VALUE : synopsis.contains("=") ? Takes.VALUE : Takes.NOTHING;
        int end = switch (takes) {
            case NOTHING -> synopsis.length();
            case VALUE -> synopsis.indexOf('=');
            case OPTIONAL_VALUE -> synopsis.indexOf("[=");
        };
        return new Option(synopsis, synopsis.substring(start + 2, end), letter, takes, support, "", help);
    }
}
