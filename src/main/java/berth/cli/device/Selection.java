package berth.cli.device;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments of every command that shows devices. */
final class Selection {
    static final String NAMING = "An index, a range such as 0-3, a bus id, an id or its start, a node, or NODE:INDEX.";

    @Parameters(paramLabel = "DEVICE", description = NAMING + " The default is all.")
    List<String> names = new ArrayList<>();

    @Option(
            names = {"-a", "--all"},
            description = "Inside a job, show the other devices too.")
    boolean all;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;
}
