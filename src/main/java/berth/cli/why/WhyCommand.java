package berth.cli.why;

import picocli.CommandLine.Command;

@Command(name = "why", description = "Say why a job waits, or why it ended as it did.")
public final class WhyCommand {}
