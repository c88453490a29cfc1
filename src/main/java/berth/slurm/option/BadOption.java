package berth.slurm.option;

import static java.util.stream.Collectors.joining;

import berth.model.Problem;
import berth.model.Text;

/** A fault in a command line, a variable or a directive. Slurm gives these their own wording and exit code. */
public final class BadOption extends Problem {
    public enum Kind {
        /** The option itself is wrong, which getopt reports without "error:". */
        SYNTAX,
        VALUE,
        /** Options that contradict each other, which Slurm calls fatal. */
        CONFLICT
    }

    private final Kind kind;

    public BadOption(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    /** Slurm's line for most bad values, and then what a good one looks like. */
    public static BadOption invalid(String option, String explanation) {
        return new BadOption(Kind.VALUE, "Invalid " + option + " specification\n" + Text.printable(explanation));
    }

    public static BadOption fatal(String message) {
        return new BadOption(Kind.CONFLICT, message);
    }

    public Kind kind() {
        return kind;
    }

    /** All that the command writes to standard error. */
    public String report(String command) {
        String prefix = command
                + switch (kind) {
                    case SYNTAX -> ": ";
                    case VALUE -> ": error: ";
                    case CONFLICT -> ": fatal: ";
                };
        String lines = getMessage().lines().map(line -> prefix + line + "\n").collect(joining());
        return kind == Kind.SYNTAX ? lines + "Try \"" + command + " --help\" for more information\n" : lines;
    }

    /** Commands that run a program keep 255 for a bad option, to tell it from the program's own failure. */
    public int status(boolean runsAProgram) {
        return runsAProgram && kind != Kind.CONFLICT ? 255 : 1;
    }
}
