package berth.slurm.option;

import berth.model.Problem;
import berth.model.Text;
import berth.slurm.Denial;
import berth.slurm.Typography;
import berth.slurm.ValueHelp;
import java.util.function.Function;

/**
 * One argument, and where it was written.
 *
 * @param source a script's line, a variable's name, or empty for the command line
 */
record Word(String text, String source) {
    /** Adds the place to a message, if the user would otherwise have to search for it. */
    String locate(String message) {
        if (!source.isEmpty()) {
            return message + "\nin " + Text.printable(source);
        }
        return message
                + Typography.findIn(text).map(fault -> "\nit has " + fault).orElse("");
    }

    /** What the parser makes of the text. A complaint gains the place. */
    <T> T read(Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (ValueHelp help) {
            throw help;
        } catch (BadOption bad) {
            throw new BadOption(bad.kind(), locate(bad.getMessage()));
        } catch (Denial denial) {
            throw new Denial(denial.preamble(), denial.reason(), locate(denial.explanation()));
        } catch (Problem bad) {
            throw new Problem(locate(bad.getMessage()));
        }
    }
}
