package berth.cli.tools;

import picocli.CommandLine.Option;

final class Help {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean wanted;
}
