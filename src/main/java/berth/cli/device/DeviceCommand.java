package berth.cli.device;

import picocli.CommandLine.Command;

@Command(name = "device", description = "Show the accelerators, who is on them, and their health.")
public final class DeviceCommand {}
