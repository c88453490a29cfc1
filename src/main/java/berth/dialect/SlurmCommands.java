package berth.dialect;

import berth.model.Problem;
import berth.model.Refusal;
import berth.model.Request;
import berth.model.Text;
import berth.os.Release;
import berth.slurm.Arguments;
import berth.slurm.BadOption;
import berth.slurm.OptionTable;
import java.util.List;
import java.util.Map;

/** Finds a command, and does what all of them do alike: options, help and errors. */
public final class SlurmCommands {
    /** The release of Slurm whose output berth matches. Tools read it from --version. */
    private static final String SLURM_RELEASE = "22.05.8";

    private static final Map<String, SlurmCommand> COMMANDS = Map.of(
            "sbatch", new Sbatch(),
            "srun", new Srun(),
            "squeue", new Squeue(),
            "sinfo", new Sinfo(),
            "scancel", new Scancel(),
            "sacct", new Sacct(),
            "scontrol", new Scontrol());

    private SlurmCommands() {}

    /** Returns the exit status. */
    public static int run(Call call) {
        SlurmCommand command = COMMANDS.get(call.command());
        if (command == null) {
            call.error("the running service is older than this command; run `berth service stop` and try again");
            return 1;
        }
        try {
            return run(call, command);
        } catch (BadOption bad) {
            if (bad.kind() == BadOption.Kind.SYNTAX) {
                call.say(bad.getMessage());
                call.relay().err("Try \"" + call.command() + " --help\" for more information\n");
            } else {
                call.error(bad.getMessage());
            }
            return command.runsAProgram() ? 255 : 1;
        } catch (Problem problem) {
            call.error(problem.getMessage());
            return 1;
        }
    }

    static boolean has(String name) {
        return COMMANDS.containsKey(name);
    }

    /** Slurm's line for a refusal, which programs may read, and then berth's explanation. */
    static Problem refused(Refusal refusal, Request request, String failure) {
        String slurms = switch (refusal.kind()) {
            case PARTITION ->
                "invalid partition specified: " + Text.printable(String.valueOf(request.partition())) + "\n" + failure
                        + ": Invalid partition name specified";
            case TIME_LIMIT -> failure + ": Requested time limit is invalid (missing or exceeds some limit)";
            case MEMORY ->
                "Memory specification can not be satisfied\n" + failure
                        + ": Requested node configuration is not available";
            case RESOURCES -> failure + ": Requested node configuration is not available";
        };
        return new Problem(slurms + "\n" + refusal.getMessage());
    }

    private static int run(Call call, SlurmCommand command) {
        List<String> words = call.caller().arguments();
        OptionTable options = command.options();
        Arguments arguments = command.runsAProgram() ? options.parseUpToProgram(words) : options.parse(words);
        if (arguments.has("help") || arguments.has("usage")) {
            call.relay().out("Usage: " + call.command() + " " + command.usage() + "\n\n" + options.help());
            return 0;
        }
        if (arguments.has("version")) {
            call.relay().out("slurm " + SLURM_RELEASE + "\n");
            call.say("this is berth " + Release.version() + ", which speaks Slurm's commands");
            return 0;
        }
        return command.run(call, arguments);
    }
}
