package berth.dialect;

import berth.model.Problem;
import berth.slurm.Arguments;
import berth.slurm.OptionTable;
import java.util.List;

final class Salloc implements SlurmCommand {
    @Override
    public String usage() {
        return "";
    }

    @Override
    public OptionTable options() {
        return new OptionTable(List.of());
    }

    @Override
    public int run(Call call, Arguments arguments) {
        throw new Problem("this version of berth does not have this command");
    }
}
