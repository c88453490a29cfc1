package berth.advice.check;

import berth.slurm.option.JudgedOption;
import org.jspecify.annotations.Nullable;

/**
 * An option, and where it was given.
 *
 * @param valueSpan the value, with any quotes, if a directive has one
 * @param removal what to delete with it: its whole line, if it is alone there
 */
public record Given(
        JudgedOption scanned, Place place, @Nullable Span valueSpan, Place removal) {
    /** The full name, without dashes, however it was spelt. */
    public String name() {
        return scanned.name();
    }

    public String value() {
        return scanned.value();
    }

    /** Keeps the spelling of the option itself. */
    public Fix changedTo(String value) {
        return valueSpan == null ? replacedBy(word(name(), value)) : Fix.replace(valueSpan, quoted(value));
    }

    /** The text is one or more options, such as "--nodes=2 --gres=gpu:3". */
    public Fix replacedBy(String options) {
        return Fix.replace(place, options);
    }

    public Fix removed() {
        return Fix.replace(removal, "");
    }

    /** An option as a directive and a shell both read it. */
    public static String word(String name, String value) {
        return "--" + name + (value.isEmpty() ? "" : "=" + quoted(value));
    }

    private static String quoted(String value) {
        return value.matches("[^\\s#'\"\\\\|&;()<>]+") ? value : '"' + value.replaceAll("[\"\\\\]", "\\\\$0") + '"';
    }
}
