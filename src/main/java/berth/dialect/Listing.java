package berth.dialect;

import static berth.slurm.option.Option.honoured;

import berth.engine.Snapshot;
import berth.model.Backdrop;
import berth.model.Problem;
import berth.model.Site;
import berth.model.Text;
import berth.model.User;
import berth.os.Users;
import berth.slurm.DateStyle;
import berth.slurm.JobRefs;
import berth.slurm.option.Arguments;
import berth.slurm.option.BadOption;
import berth.slurm.option.Option;
import berth.slurm.option.OptionTable;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the commands that only list things have in common. */
public final class Listing {
    public static final List<Option> BASIC_OPTIONS = List.of(
            honoured("--usage", "Show this help."),
            honoured("-V, --version", "Show the version."),
            Option.withoutEffect("-v, --verbose", "berth has nothing more to log"));

    public static final Option HELP = honoured("--help", "Show this help.");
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

    private Listing() {}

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

    /** The lines above a table of squeue or sinfo: the time, and the cluster if one was named. */
    public static void printHeading(Call call, Arguments arguments, Snapshot snapshot, DateStyle dates) {
        checkClusters(arguments, snapshot.site());
        if (!arguments.has("noheader") && (arguments.has("long") || arguments.has("iterate"))) {
            call.relay().out(dates.heading(snapshot.taken()));
        }
        if (!arguments.has("noheader") && arguments.has("clusters")) {
            call.relay().out("CLUSTER: " + call.shown(snapshot.site().name()) + "\n");
        }
    }

    public static void refuseLongWithFormat(Arguments commandLine) {
        if (commandLine.has("long") && commandLine.has("format")) {
            throw fatal("Options -o(--format) and -l(--long) are mutually exclusive. Please remove one and retry.");
        }
    }

    /** Lists once, or with {@code --iterate} until the user interrupts or a listing gives a failing exit status. */
    public static int repeat(Call call, Arguments arguments, IntSupplier list) {
        Optional<Long> pause = arguments.value("iterate", Listing::seconds);
        int status = list.getAsInt();
        while (pause.isPresent() && status == 0) {
            call.relay().out("\n");
            call.relay().await(new CompletableFuture<Boolean>().completeOnTimeout(true, pause.get(), TimeUnit.SECONDS));
            status = list.getAsInt();
        }
        return status;
    }

    /** The ids of the users named, leaving out those that do not exist. */
    public static Set<Long> uids(Call call, List<String> names, Consumer<String> unknown) {
        List<User> known =
                call.engine().site().simulated() ? List.of(call.user(), Backdrop.USER) : List.of(call.user());
        var uids = new HashSet<Long>();
        for (String name : names) {
            Optional<Long> uid = known.stream()
                    .filter(user -> user.name().equals(name))
                    .map(User::uid)
                    .findFirst()
                    .or(() -> Users.uid(name));
            uid.ifPresentOrElse(uids::add, () -> unknown.accept(Text.printable(name)));
        }
        return uids;
    }

    /** Every item of an option whose repeats add up. */
    public static List<String> items(Arguments arguments, String option) {
        return arguments.values(option).stream()
                .flatMap(list -> Text.words(list, ',').stream())
                .toList();
    }

    /** Tests whether a text is one of these, in any case. */
    public static Predicate<@Nullable String> among(Collection<String> names) {
        var set = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        set.addAll(names);
        return text -> text != null && set.contains(text);
    }

    public static List<String> jobItems(String list) {
        return JobRefs.split(list).stream().filter(item -> !item.isEmpty()).toList();
    }

    /** A job, some of an array's tasks, or a step of either. */
    public static Optional<JobRefs.WithStep> reference(String text) {
        return JobRefs.parseWithStep(text).filter(ref -> ref.job().id().number() > 0);
    }

    public static Problem fatal(String message) {
        return new BadOption(BadOption.Kind.CONFLICT, message);
    }

    private static long seconds(String text) {
        if (!text.matches("0*[1-9]\\d{0,8}")) {
            throw new Problem("--iterate=" + Text.printable(text) + "\ngive a whole number of seconds, from 1");
        }
        return Long.parseLong(text);
    }
}
