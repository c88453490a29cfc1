package berth.cli.report;

import picocli.CommandLine.Command;

@Command(name = "report", description = "Show what a job did with its accelerators, cores and memory.")
public final class ReportCommand {}
