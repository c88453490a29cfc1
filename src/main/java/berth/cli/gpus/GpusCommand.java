package berth.cli.gpus;

import picocli.CommandLine.Command;

@Command(name = "gpus", description = "Show each node's accelerators and features, and which are free.")
public final class GpusCommand {}
