package berth.slurm;

import berth.model.Problem;

/**
 * The answer to an option whose value is "help". Slurm's commands print it on standard output, and run nothing. To any
 * other reader of the option it is a value that cannot be used.
 */
public final class ValueHelp extends Problem {
    private final int status;

    /** {@code status} is what Slurm exits with, which differs from option to option. */
    public ValueHelp(String values, int status) {
        super(values);
        this.status = status;
    }

    public int status() {
        return status;
    }
}
