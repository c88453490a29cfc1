package berth.dialect;

import berth.model.Problem;
import berth.model.Text;
import berth.slurm.option.Arguments;
import berth.slurm.option.OptionTable;

public interface SlurmCommand {
    /** What follows the command's name in its help. */
    String usage();

    OptionTable options();

    /** Whether its first operand is a program. Such commands exit with 255 for a bad option, and the rest with 1. */
    default boolean runsAProgram() {
        return false;
    }

    /** Returns the exit status. */
    int run(Call call, Arguments arguments);

    static void rejectOperands(Arguments arguments) {
        if (!arguments.operands().isEmpty()) {
            throw new Problem("Unrecognized option: "
                    + Text.printable(arguments.operands().getFirst()));
        }
    }
}
