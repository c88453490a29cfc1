package berth.slurm;

import berth.model.Problem;

/** A fault in a command line or a directive. Slurm gives these their own exit code. */
public final class BadOption extends Problem {
    public enum Kind {
        /** The option itself is wrong, which getopt reports without "error:". */
        SYNTAX,
        VALUE
    }

    private final Kind kind;

    public BadOption(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}
