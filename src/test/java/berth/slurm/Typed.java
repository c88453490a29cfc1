package berth.slurm;

import berth.model.Caller;
import berth.model.Request;
import berth.model.Text;
import berth.slurm.option.Arguments;
import berth.slurm.option.JobOptions;
import berth.slurm.option.Requests;
import berth.slurm.option.UserFiles;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reads sbatch's options as a test types them, with no files and no queue. */
final class Typed {
    private Typed() {}

    static Arguments options(String line) {
        return JobOptions.SBATCH.parseUpToProgram(Text.words(line, ' '));
    }

    static Request read(String line) {
        return read(options(line), _ -> {});
    }

    static Request read(Arguments options, Consumer<String> warnings) {
        UserFiles none = (_, _) -> {
            throw new IOException("No such file or directory");
        };
        return new Requests(options, caller(Map.of()), none, warnings).read(Request.Kind.SBATCH, "job");
    }

    static Caller caller(Map<String, String> environment) {
        return new Caller(List.of(), environment, "/work", 0, 0, new Caller.Terminals(false, false, false), List.of());
    }
}
