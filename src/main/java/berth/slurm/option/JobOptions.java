package berth.slurm.option;

import static berth.slurm.option.UnhonouredOptions.BATCH_NODE;
import static berth.slurm.option.UnhonouredOptions.DISPLAY;
import static berth.slurm.option.UnhonouredOptions.PORTS;
import static java.util.Map.entry;

import berth.model.Caller;
import berth.model.Problem;
import berth.model.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The one table of a job's options: for sbatch, srun, salloc, {@code #SBATCH} lines, variables, help and the manual.
 * {@link Requests} reads their values. srun and salloc add those that they alone have.
 */
public final class JobOptions {
    public static final String NO_HETEROGENEOUS_JOBS =
            "berth does not support heterogeneous jobs; submit each part as a job, or ask for enough for all of them";

    public static final List<String> NOT_FOR_DIRECTIVES = List.of("wrap", "help", "usage", "version");

    /** Slurm lists options by name, except that these stand where the other word would. */
    private static final Map<String, String> LISTED_AS = Map.ofEntries(
            entry("bb", "bu"),
            entry("bbf", "buf"),
            entry("cluster-constraint", "c"),
            entry("constraint", "contr"),
            entry("cpu_bind", "cpu-bind"),
            entry("jobid", "job"),
            entry("threads", "max"),
            entry("usage", "vz"));

    private static final List<Option> SHARED = Stream.of(
                    HonouredOptions.shared(), UnhonouredOptions.withoutEffects(), UnhonouredOptions.refusals())
            .flatMap(List::stream)
            .toList();

    public static final OptionTable SBATCH = table(
            OptionVariables.SBATCH,
            HonouredOptions.launch(),
            HonouredOptions.allocation(),
            HonouredOptions.script(),
            List.of(BATCH_NODE, DISPLAY.fromLaterRelease(), PORTS.fromLaterRelease()));
    public static final OptionTable SRUN =
            table(OptionVariables.SRUN, HonouredOptions.launch(), List.of(DISPLAY, PORTS));
    public static final OptionTable SALLOC =
            table(OptionVariables.SALLOC, HonouredOptions.allocation(), List.of(DISPLAY, PORTS.fromLaterRelease()));

    private JobOptions() {}

    /** The command line wins over {@code SBATCH_*} variables, which win over the script's directives. */
    public static Arguments merge(Arguments commandLine, Caller caller, BatchScript script, Consumer<String> warnings) {
        var directives = new Directives(script);
        Arguments written = directives.forSlurm();
        Arguments given = commandLine.over(SBATCH.parseVariables(caller));
        if (!given.has("ignore-pbs") && !written.has("ignore-pbs")) {
            written = directives.foreign().over(written);
        }
        directives.cautions().forEach(warnings);
        for (String name : NOT_FOR_DIRECTIVES) {
            if (written.has(name)) {
                warnings.accept("--" + name + " has no effect in a directive");
                written = written.without(name);
            }
        }
        return given.over(written);
    }

    /** Throws unless {@code --clusters} is absent or includes this site. Other names are complained of, as in Slurm. */
    public static void checkClusters(Arguments options, String site, Consumer<String> errors) {
        List<String> names = options.list("clusters");
        if (names.isEmpty()) {
            return;
        }
        List<String> unknown = names.stream()
                .filter(name -> !name.equalsIgnoreCase(site) && !name.equalsIgnoreCase("all"))
                .toList();
        unknown.forEach(name -> errors.accept("No cluster '" + Text.printable(name) + "' known by database."));
        if (unknown.size() == names.size()) {
            throw new Problem(
                    "'%s' can't be reached now, or it is an invalid entry for --cluster.  Use 'sacctmgr list clusters' to see available clusters.\nthis site is %s; leave --clusters out, or name that"
                            .formatted(Text.printable(String.join(",", names)), site));
        }
    }

    @SafeVarargs
    private static OptionTable table(OptionVariables variables, List<Option>... groups) {
        var options = new ArrayList<>(SHARED);
        for (List<Option> group : groups) {
            options.addAll(group);
        }
        return new OptionTable(
                options.stream().map(variables::attachTo).toList(),
                Comparator.comparing(name -> LISTED_AS.getOrDefault(name, name)));
    }
}
