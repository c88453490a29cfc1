package berth.cli.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.cli.Context;
import berth.engine.Engine;
import berth.model.Problem;
import berth.model.Text;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs the stand-in of a vendor's or a centre's tool. The relay runs the real one unless the target is simulated. */
public final class Tools {
    /** What nvidia-smi and xpu-smi both exit with. */
    static final int BAD_USAGE = 2;

    private static final List<String> NAMES =
            List.of("nvidia-smi", "hl-smi", "xpu-smi", "xpumcli", "sysmon", "show_pvc_features");

    private Tools() {}

    public static boolean has(String name) {
        return NAMES.contains(name);
    }

    public static int run(String name, List<String> arguments, Context context, Supplier<Engine> engine) {
        var task = new CallingTask(name, context, engine);
        CommandLine tool = switch (name) {
            case "nvidia-smi" -> new CommandLine(new NvidiaSmi(task)).addSubcommand(new NvidiaTopo(task));
            case "hl-smi" -> new CommandLine(new HlSmi(task)).addSubcommand(new HlTopo(task));
            case "xpu-smi", "xpumcli" -> XpuSmi.withSubcommands(task);
            case "sysmon" -> new CommandLine(new Sysmon(task));
            case "show_pvc_features" -> new CommandLine(new PvcFeatures(task));
            default -> throw new IllegalArgumentException("no tool is called " + name);
        };
        return tool.setCommandName(name)
                .setExecutionStrategy(Tools::runAlone)
                .setExpandAtFiles(false)
                .setUsageHelpWidth(100)
                .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
                .setOut(new PrintWriter(context.console().output(), true, UTF_8))
                .setParameterExceptionHandler((bad, _) -> {
                    context.console().error(explain(bad));
                    return BAD_USAGE;
                })
                .setExecutionExceptionHandler((failure, _, _) -> {
                    if (!(failure instanceof Problem problem)) {
                        throw failure;
                    }
                    context.console().error(problem.getMessage());
                    return problem instanceof Misuse ? BAD_USAGE : 1;
                })
                .execute(arguments.toArray(String[]::new));
    }

    /** A command such as topo would drop the options before it. */
    private static int runAlone(CommandLine.ParseResult line) {
        if (line.hasSubcommand()
                && !line.matchedOptions().isEmpty()
                && !line.isUsageHelpRequested()
                && !line.isVersionHelpRequested()) {
            throw new ParameterException(
                    line.commandSpec().commandLine(),
                    line.matchedOptions().getFirst().longestName() + " does not go with "
                            + line.subcommand().commandSpec().name());
        }
        return new CommandLine.RunLast().execute(line);
    }

    private static String explain(ParameterException bad) {
        String command = bad.getCommandLine().getCommandSpec().qualifiedName();
        String fault = bad instanceof UnmatchedArgumentException unmatched
                ? "the simulated %s does not take '%s'"
                        .formatted(command, unmatched.getUnmatched().getFirst())
                : String.valueOf(bad.getMessage());
        return Text.printable(fault) + "\nfor what it does take, see: " + command + " --help";
    }
}
