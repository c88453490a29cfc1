package berth.dialect;

import berth.model.Caller;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.Dates;
import java.time.Instant;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/** One "Key=value" on scontrol's command line. {@code text} is all of it, ready for a message. */
record Assignment(String text, String key, Operator operator, String value) {
    static final String NO_CHANGES = "No changes specified";

    enum Operator {
        SET,
        ADD,
        REMOVE,
        /** The word has no "=". */
        NONE
    }

    static Assignment of(String word) {
        String text = Text.printable(word);
        int equals = word.indexOf('=');
        if (equals < 0) {
            return new Assignment(text, word, Operator.NONE, "");
        }
        Operator operator = word.startsWith("+=", equals - 1)
                ? Operator.ADD
                : word.startsWith("-=", equals - 1) ? Operator.REMOVE : Operator.SET;
        return new Assignment(
                text,
                word.substring(0, operator == Operator.SET ? equals : equals - 1),
                operator,
                word.substring(equals + 1));
    }

    boolean is(String spellings) {
        return !Keyword.among(spellings, key).isEmpty();
    }

    /** Null for an empty value, which clears a field. */
    @Nullable
    String valueIfAny() {
        return value.isEmpty() ? null : value;
    }

    /** {@code consequence} is the line with which Slurm ends its complaint about a bad time. */
    Instant moment(Caller caller, String consequence) {
        try {
            return Dates.parse(value, ZonedDateTime.now(caller.timeZone()), Dates.Lean.FUTURE);
        } catch (Problem notATime) {
            throw new Verbatim(notATime.getMessage().replace("\n", "\nscontrol: ") + "\n" + consequence);
        }
    }

    Verbatim unsupported(String explanation) {
        return new Verbatim(
                (operator == Operator.NONE ? "Invalid input: " : "Update of this parameter is not supported: ") + text
                        + "\nRequest aborted\nscontrol: " + explanation);
    }
}
