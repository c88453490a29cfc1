package berth.dialect;

import static berth.slurm.option.Option.honoured;

import berth.model.Problem;
import berth.model.Site;
import berth.model.Text;
import berth.slurm.option.Arguments;
import berth.slurm.option.Option;
import berth.slurm.option.OptionTable;
import java.util.List;

/** The options that most commands share, other than the three that make jobs. */
public final class CommonOptions {
    public static final List<Option> BASIC_OPTIONS = List.of(
            honoured("--usage", "Show this help."),
            honoured("-V, --version", "Show the version."),
            Option.withoutEffect("-v, --verbose", "berth has nothing more to log"));

    public static final Option HELP = honoured("--help", "Show this help.");
    public static final Option SHORT_HELP = honoured("-h, --help", "Show this help.");

    public static final Option NO_HEADER = honoured("-h, --noheader", "Leave the header out.");
    public static final Option NO_CONVERT = honoured("--noconvert", "Show sizes in the unit in which they are kept.");
    public static final Option ITERATE = honoured("-i, --iterate=SECONDS", "List again and again, with this pause.");

    public static final Option CLUSTERS = honoured("-M, --clusters=NAMES", "This site's name, or \"all\".")
            .alias("cluster")
            .setBy("SLURM_CLUSTERS");

    public static final List<Option> FEDERATION_OPTIONS = List.of(
            honoured("--local", "This site alone, which is all that berth has."),
            honoured("--federation", "The whole federation, which here is this site."));

    public static final List<Option> DUMP_OPTIONS = List.of(
            Option.refused("--json[=PARSER]", "Slurm's schema changes with each release; choose fields with --format"),
            Option.refused("--yaml[=PARSER]", "Slurm's schema changes with each release; choose fields with --format"));

    private CommonOptions() {}

    /** Adds what the command's variables say, and warns of the options that do nothing. */
    public static Arguments withVariables(Call call, Arguments commandLine, OptionTable options) {
        commandLine.warnings().forEach(call::warn);
        return commandLine.over(options.parseVariables(call.caller()));
    }

    /** Refuses any cluster but this one. */
    public static void checkClusters(Arguments arguments, Site site) {
        for (String name : arguments.list("clusters")) {
            if (!isThisCluster(name, site)) {
                throw new Problem("""
                        No cluster '%1$s' known by database.
                        '%1$s' can't be reached now, or it is an invalid entry for --cluster.  \
                        Use 'sacctmgr list clusters' to see available clusters.
                        this one is called %2$s""".formatted(Text.printable(name), Text.printable(site.name())));
            }
        }
    }

    public static boolean isThisCluster(String name, Site site) {
        return name.equalsIgnoreCase("all") || name.equals("-1") || name.equalsIgnoreCase(site.name());
    }
}
