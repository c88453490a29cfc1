package berth.cli.check;

import picocli.CommandLine.Command;

@Command(name = "check", description = "Find a script's mistakes before it queues, and show what it would get.")
public final class CheckCommand {}
