package berth.dialect.control;

import berth.dialect.UnprefixedProblem;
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
            throw new UnprefixedProblem(notATime.getMessage().replace("\n", "\nscontrol: ") + "\n" + consequence);
        }
    }

    /** {@code name} is the field's, as Slurm spells it in its complaint. */
    int number(String name, int least) {
        if (!value.matches("\\d{1,6}") || Integer.parseInt(value) < least) {
            throw invalid(name, "give a whole number from " + least + " to 999999");
        }
        return Integer.parseInt(value);
    }

    Problem invalid(String name, String advice) {
        return new Problem("Invalid " + name + " value: " + Text.printable(value) + "\n" + advice);
    }

    UnprefixedProblem unsupported(String explanation) {
        return new UnprefixedProblem(
                (operator == Operator.NONE ? "Invalid input: " : "Update of this parameter is not supported: ") + text
                        + "\nRequest aborted\nscontrol: " + explanation);
    }
}
