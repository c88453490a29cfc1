package berth.cli.tools;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Also xpumcli, which takes the same commands. */
@Command(description = "Shows this task's simulated Intel GPUs. They have no readings.", version = """
        CLI:
            Version: simulated
            Build ID: N/A

        Service:
            Version: simulated
            Build ID: N/A
            Level Zero Version: N/A""")
final class XpuSmi {
    static final int NO_SUCH_DEVICE = 4;
    static final int NO_SUCH_TILE = 5;

    /** Where a list of devices or properties is expected. */
    static final String ALL = "-1";

    @Option(
            names = {"-v", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    @Mixin
    Help help = new Help();

    static CommandLine withSubcommands(CallingTask task) {
        return new CommandLine(new XpuSmi())
                .addSubcommand(new XpuDiscovery(task))
                .addSubcommand(new XpuDump(task))
                .addSubcommand(new XpuMatrix(task));
    }

    static int noSuchDevice(CallingTask task) {
        return task.fail(NO_SUCH_DEVICE, "Error: Device not found");
    }
}
