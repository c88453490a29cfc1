package berth.dialect;

import berth.dialect.accounting.Sacct;
import berth.dialect.accounting.Sacctmgr;
import berth.dialect.accounting.Sshare;
import berth.dialect.accounting.Sstat;
import berth.dialect.cancel.Scancel;
import berth.dialect.control.Scontrol;
import berth.dialect.launch.Salloc;
import berth.dialect.launch.Sbatch;
import berth.dialect.launch.Srun;
import berth.dialect.launch.Ssh;
import berth.dialect.listing.Sinfo;
import berth.dialect.listing.Sprio;
import berth.dialect.listing.Squeue;
import berth.model.Problem;
import berth.os.Release;
import berth.slurm.ValueHelp;
import berth.slurm.option.Arguments;
import berth.slurm.option.BadOption;
import berth.slurm.option.OptionTable;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Finds a command, and does what all of them do alike: options, help and errors. */
public final class SlurmCommands {
    /** The release of Slurm whose output berth matches. Tools read it from --version. */
    public static final String SLURM_RELEASE = "22.05.8";

    /** A command's tables are built when it is first used. */
    private static final Map<String, Supplier<SlurmCommand>> COMMANDS = Map.ofEntries(
            Map.entry("sacct", Sacct::new),
            Map.entry("sacctmgr", Sacctmgr::new),
            Map.entry("salloc", Salloc::new),
            Map.entry("sbatch", Sbatch::new),
            Map.entry("scancel", Scancel::new),
            Map.entry("scontrol", Scontrol::new),
            Map.entry("sinfo", Sinfo::new),
            Map.entry("sprio", Sprio::new),
            Map.entry("squeue", Squeue::new),
            Map.entry("srun", Srun::new),
            Map.entry("sshare", Sshare::new),
            Map.entry("sstat", Sstat::new));

    private SlurmCommands() {}

    /** Returns the exit status. */
    public static int run(Call call) {
        if (call.command().equals(Ssh.COMMAND)) {
            return new Ssh(call).run();
        }
        Supplier<SlurmCommand> known = COMMANDS.get(call.command());
        if (known == null) {
            call.error("the running service is older than this command; run `berth service stop` and try again");
            return 1;
        }
        SlurmCommand command = known.get();
        try {
            return run(call, command);
        } catch (ValueHelp help) {
            call.relay().out(help.getMessage() + "\n");
            return help.status();
        } catch (BadOption bad) {
            call.relay().err(bad.report(call.command()));
            return bad.status(command.runsAProgram());
        } catch (UnprefixedProblem problem) {
            problem.report(call);
            return 1;
        } catch (Problem problem) {
            call.error(problem.getMessage());
            return 1;
        }
    }

    /** Each command's options, by its name. */
    public static Map<String, OptionTable> optionTables() {
        var tables = new TreeMap<String, OptionTable>();
        COMMANDS.forEach((name, command) -> tables.put(name, command.get().options()));
        return tables;
    }

    public static boolean has(String name) {
        return COMMANDS.containsKey(name);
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
