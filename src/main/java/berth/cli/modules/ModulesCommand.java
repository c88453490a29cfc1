package berth.cli.modules;

import picocli.CommandLine.Command;

@Command(name = "modules", description = "Search the software modules, and print the lines that load one.")
public final class ModulesCommand {}
