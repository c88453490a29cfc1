package berth.cli.top;

import picocli.CommandLine.Command;

@Command(name = "top", description = "Watch the accelerators, the jobs on them, and the queue.")
public final class TopCommand {}
