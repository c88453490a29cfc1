package berth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.cli.device.DeviceCommand;
import berth.cli.doctor.DoctorCommand;
import berth.cli.gpus.GpusCommand;
import berth.cli.report.ReportCommand;
import berth.cli.service.ServiceCommand;
import berth.cli.site.SiteCommand;
import berth.cli.top.TopCommand;
import berth.cli.why.WhyCommand;
import berth.cluster.SlurmEngine;
import berth.engine.LocalHost;
import berth.engine.Venue;
import berth.model.Caller;
import berth.model.JobId;
import berth.model.Problem;
import berth.model.Spelling;
import berth.model.Text;
import berth.os.Release;
import berth.service.Target;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

@Command(
        name = "berth",
        customSynopsis = "berth [--on TARGET] COMMAND [ARGUMENT...]",
        description = "%nRuns accelerator jobs on this machine or a cluster, the way HPC centres do.%n",
        commandListHeading =
                "%nCommands:%n  run      Queue a script or a command, follow its output, and exit with its code.%n"
                        + "  check    Find a script's mistakes before it queues, and show what it would get.%n"
                        + "  modules  Search the software modules, and print the lines that load one.%n"
                        + "  pin      Give each rank its own GPU or tile, and the cores and memory nearest to it.%n",
        footer = {
            "%nSlurm's commands:%n  sbatch, srun, salloc, squeue, sinfo, scancel, scontrol, sacct, sstat, sprio, sshare, sacctmgr",
            "%nEach command has its own --help. To begin: berth run -- hostname"
        },
        usageHelpWidth = 100)
public final class BerthCommand implements Callable<Integer>, Root {
    private static final int BAD_USAGE = 2;
    private static final List<Class<?>> COMMANDS = List.of(
            GpusCommand.class,
            WhyCommand.class,
            DeviceCommand.class,
            TopCommand.class,
            ReportCommand.class,
            PortalCommand.class,
            SiteCommand.class,
            ServiceCommand.class,
            EnvCommand.class,
            DoctorCommand.class);
    private static final List<String> NOT_IN_PICOCLI = List.of(
            "run",
            "check",
            "modules",
            "pin",
            "sbatch",
            "srun",
            "salloc",
            "squeue",
            "sinfo",
            "scancel",
            "scontrol",
            "sacct",
            "sstat",
            "sprio",
            "sshare",
            "sacctmgr");

    @Option(
            names = "--on",
            paramLabel = "TARGET",
            scope = ScopeType.INHERIT,
            description =
                    "\"local\", \"slurm\", ssh://HOST, or a bundled site or a site file to rehearse on. BERTH_ON does the same.")
    @Nullable
    String on;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            description = "Show the version.")
    boolean version;

    private final Context context;

    private @Nullable Venue venue;

    private BerthCommand(Context context) {
        this.context = context;
    }

    /** {@code name} is the word that stands where a command should. */
    static int execute(Context context, String name) {
        Console console = context.console();
        return new BerthCommand(context)
                .commandLine(name)
                .setExpandAtFiles(false)
                .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
                .setOut(new PrintWriter(console.output(), true, UTF_8))
                .setParameterExceptionHandler((bad, _) -> {
                    console.error(explain(bad));
                    return BAD_USAGE;
                })
                .setExecutionExceptionHandler((failure, _, _) -> {
                    if (!(failure instanceof Problem problem)) {
                        throw failure;
                    }
                    console.error(problem.getMessage());
                    return 1;
                })
                .execute(context.caller().arguments().toArray(String[]::new));
    }

    /** Every command that picocli parses. */
    public static CommandLine.Model.CommandSpec model(Context context) {
        return new BerthCommand(context).commandLine("").getCommandSpec();
    }

    @Override
    public Context context() {
        return context;
    }

    @Override
    public Venue venue() {
        if (venue == null) {
            venue = context.venue(on(), new LocalHost());
        }
        return venue;
    }

    @Override
    public Optional<JobId> enclosingJob() {
        Caller caller = context.caller();
        Optional<String> socket = caller.variable("BERTH_SOCKET");
        boolean ownTarget = isOnCluster()
                ? socket.isEmpty() && Target.named(on(), caller).equals(SlurmEngine.TARGET)
                : socket.equals(Optional.of(target().socket()));
        return caller.variable("SLURM_JOB_ID").filter(_ -> ownTarget).flatMap(JobId::parse);
    }

    @Override
    public Optional<String> on() {
        return Optional.ofNullable(on);
    }

    @Override
    public Integer call() {
        if (version) {
            context.console().print("berth " + Release.version() + "\n");
            return 0;
        }
        context.console().prompt(commandLine("").getUsageMessage(CommandLine.Help.Ansi.OFF));
        return BAD_USAGE;
    }

    /** Describing every command to picocli takes longer than most of them run, so it is told only of one that is named. */
    private CommandLine commandLine(String name) {
        List<Class<?>> named = COMMANDS.stream()
                .filter(command -> command.getAnnotation(Command.class).name().equals(name))
                .toList();
        var line = new CommandLine(this);
        (named.isEmpty() ? COMMANDS : named).forEach(line::addSubcommand);
        return line;
    }

    private static String explain(ParameterException bad) {
        CommandLine command = bad.getCommandLine();
        String seeHelp = "\nsee: " + command.getCommandSpec().qualifiedName() + " --help";
        if (!(bad instanceof UnmatchedArgumentException unmatched)) {
            return Text.printable(String.valueOf(bad.getMessage())) + seeHelp;
        }
        String word = unmatched.getUnmatched().getFirst();
        if (command.getSubcommands().isEmpty() && !word.startsWith("-")) {
            return "unexpected argument '" + Text.printable(word) + "'" + seeHelp;
        }
        var known = new ArrayList<>(command.getSubcommands().keySet());
        known.addAll(command.getCommandSpec().optionsMap().keySet());
        if (command.getParent() == null) {
            known.addAll(NOT_IN_PICOCLI);
        }
        return "unknown " + (word.startsWith("-") ? "option" : "command") + " '" + Text.printable(word) + "'"
                + Spelling.nearest(word, known)
                        .map(nearest -> "\ndid you mean " + nearest + "?")
                        .orElse(seeHelp);
    }
}
