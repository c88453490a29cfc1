package berth.slurm;

import static berth.slurm.Option.honoured;
import static berth.slurm.Option.refused;
import static berth.slurm.Option.withoutEffect;

import berth.model.Caller;
import berth.model.Problem;
import berth.model.Request;
import berth.model.Resources;
import berth.model.Text;
import berth.model.TimeLimit;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one table of a job's options: for sbatch, srun, salloc, {@code #SBATCH} lines, variables, help and the manual.
 * {@link Requests} reads their values. srun and salloc add those that they alone have.
 */
public final class JobOptions {
    public static final String NO_HETEROGENEOUS_JOBS =
            "berth does not support heterogeneous jobs; submit each part as a job, or ask for enough for all of them";

    /** Slurm lists options by name, except that these stand where the other word would. */
    private static final Map<String, String> LISTED_AS = Map.of(
            "bb",
            "bu",
            "bbf",
            "buf",
            "cluster-constraint",
            "c",
            "constraint",
            "contr",
            "cpu_bind",
            "cpu-bind",
            "jobid",
            "job",
            "threads",
            "max",
            "usage",
            "vz");

    private static final OptionTable SHARED = new OptionTable(
            Stream.of(size(), gpus(), place(), queue(), steps(), general(), withoutEffects(), refusals())
                    .flatMap(List::stream)
                    .toList(),
            Comparator.comparing(name -> LISTED_AS.getOrDefault(name, name)));

    public static final OptionTable SBATCH = table(OptionVariables.SBATCH, launch(), allocation(), script());
    public static final OptionTable SRUN = table(
            OptionVariables.SRUN,
            launch(),
            List.of(honoured("--exact", "x"), honoured("--overlap", "x"), honoured("-u, --unbuffered", "x")));
    public static final OptionTable SALLOC = table(OptionVariables.SALLOC, allocation());

    private JobOptions() {}

    /** The command line wins over {@code SBATCH_*} variables, which win over the script's directives. */
    public static Arguments merge(Arguments commandLine, Caller caller, BatchScript script, Consumer<String> warnings) {
        var directives = new Directives(script);
        Arguments written = directives.slurms();
        Arguments given = commandLine.over(SBATCH.parseVariables(caller));
        if (!given.has("ignore-pbs") && !written.has("ignore-pbs")) {
            written = directives.foreign().over(written);
        }
        directives.cautions().forEach(warnings);
        for (String name : List.of("wrap", "help", "usage", "version")) {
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
        List<String> unknown = names.stream()
                .filter(name -> !name.equalsIgnoreCase(site) && !name.equalsIgnoreCase("all"))
                .toList();
        unknown.forEach(name -> errors.accept("No cluster '" + Text.printable(name) + "' known by database."));
        if (!names.isEmpty() && unknown.size() == names.size()) {
            throw new Problem(
                    "'%s' can't be reached now, or it is an invalid entry for --cluster.  Use 'sacctmgr list clusters' to see available clusters.\nthis site is %s; leave --clusters out, or name that"
                            .formatted(Text.printable(String.join(",", names)), site));
        }
    }

    public static Optional<TimeLimit> timeLimit(Arguments options) {
        return Requests.timeLimit(options);
    }

    public static Request request(
            Arguments options, String name, Resources resources, String folder, String command, @Nullable String none) {
        return Request.of(Request.Kind.SRUN, name, folder)
                .with()
                .partitions(options.list("partition"))
                .timeLimit(timeLimit(options).orElse(null))
                .resources(resources)
                .command(command)
                .build();
    }

    @SafeVarargs
    private static OptionTable table(OptionVariables variables, List<Option>... groups) {
        OptionTable table = SHARED;
        for (List<Option> group : groups) {
            table = table.plus(group);
        }
        return table.plus(table.options().stream().map(variables::attachTo).toList());
    }

    private static List<Option> size() {
        return List.of(
                honoured("-N, --nodes=MIN[-MAX]", "How many nodes.").checkedBy(Counts::nodes),
                honoured("--use-min-nodes", "Take the least of a range of nodes, not the most."),
                honoured("--spread-job", "Take as many nodes as there are tasks, if they are free."),
                count("-n, --ntasks=N", "How many tasks."),
                count("--ntasks-per-node=N", "How many tasks on each node.").alias("tasks-per-node"),
                count("--ntasks-per-socket=N", "Take nodes with enough sockets for N tasks on each."),
                count("--ntasks-per-core=N", "With 1, each task has whole cores."),
                count("-c, --cpus-per-task=N", "CPUs for each task."),
                count("--mincpus=N", "The least CPUs on each node."),
                honoured("-O, --overcommit", "Take one task's CPUs on each node, however many tasks there are."),
                honoured(
                                "--exclusive[=user|mcs]",
                                "Take all the CPUs and GPUs of each node; with a value, share only with your own jobs.")
                        .checkedBy(oneOf(
                                "--exclusive", "|user|mcs|exclusive|oversubscribe", "give user, mcs or no value")),
                memory("--mem=SIZE", "Memory on each node, such as 16G; 0 for all of it."),
                memory("--mem-per-cpu=SIZE", "Memory for each CPU."),
                time("-t, --time=TIME", "The time limit: MINUTES, HH:MM:SS or DAYS-HH:MM:SS."),
                time("--time-min=TIME", "Accept a limit as short as this where a partition or QOS allows no more."));
    }

    private static List<Option> gpus() {
        return List.of(
                honoured("--gres=gpu[:TYPE][:N]", "GPUs on each node; or shard:N for parts of one."),
                honoured("-G, --gpus=[TYPE:]N", "GPUs in all."),
                honoured("--gpus-per-node=[TYPE:]N", "GPUs on each node."),
                honoured("--gpus-per-task=[TYPE:]N", "GPUs for each task."),
                count("--ntasks-per-gpu=N", "How many tasks for each GPU.").alias("ntasks-per-tres"),
                count("--cpus-per-gpu=N", "CPUs for each GPU."),
                memory("--mem-per-gpu=SIZE", "The node's memory for each GPU, not the GPU's own."),
                honoured("--tres-per-task=LIST", "CPUs and GPUs for each task, as in cpu=4,gres/gpu=1.")
                        .fromLaterRelease(),
                honoured(
                                "--gres-flags=disable-binding",
                                "Any core may go with any GPU, as always. Other flags are refused.")
                        .checkedBy(oneOf(
                                "--gres-flags",
                                "disable-binding",
                                "berth ties no GPU to particular cores, so it takes only disable-binding")));
    }

    private static List<Option> place() {
        return List.of(
                honoured("-p, --partition=LIST", "Where it queues; it runs in whichever can start it first."),
                honoured("-C, --constraint=FEATURES", "What each node must have, as in (a100|h100)&ib."),
                honoured("-w, --nodelist=NODES", "Nodes that it must get, or the path of a file of them."),
                honoured("-F, --nodefile=FILE", "A file of nodes that it must get."),
                honoured("-x, --exclude=NODES", "Nodes that it must not get, or the path of a file of them."),
                honoured("--reservation=NAME", "Run in this reservation."),
                count("--sockets-per-node=N", "The least sockets that a node must have."),
                count("--cores-per-socket=N", "The least cores in each socket."),
                count("--threads-per-core=N", "The least threads in each core; with 1, a CPU is a whole core."),
                honoured(
                        "-B, --extra-node-info=S[:C[:T]]",
                        "Those three at once, and a task for each unless -n says otherwise."),
                honoured("--hint=HINT", "Unless it is multithread, a CPU is a whole core."),
                memory("--tmp=SIZE", "The least temporary disk that a node must have."),
                honoured("--switches=N[@TIME]", "The most switches between its nodes; a site has one.")
                        .checkedBy(text -> Counts.atLeast(
                                0, "--switches", Text.split(text, '@').getFirst())),
                honoured("-L, --licenses=LIST", "A site has no licences, so a job that names one is refused."),
                honoured("-M, --clusters=NAME", "This site's name, or all.").alias("cluster"));
    }

    private static List<Option> queue() {
        return List.of(
                honoured("-A, --account=NAME", "The account to charge."),
                honoured("-q, --qos=NAME", "The QOS, for its priority and limits."),
                date("-b, --begin=DATE", "Start no sooner than this: 16:00, now+2hours, 2030-01-20T12:34."),
                date("--deadline=DATE", "Drop it once it could no longer end by then."),
                honoured("-d, --dependency=LIST", "Wait for other jobs, as in afterok:12:13 or singleton."),
                honoured("-H, --hold", "Wait for scontrol release."),
                honoured("--nice[=N]", "Lower its priority by N; 100 by default.")
                        .checkedBy(QueueOptions::nice),
                honoured(
                                "--signal=[B:]SIGNAL[@SECONDS]",
                                "Signal its steps, or with B: its shell, before the time limit.")
                        .checkedBy(Notices::warning),
                honoured("--mail-type=LIST", "When to send mail, as in END,FAIL.")
                        .checkedBy(text -> Notices.mailEvents(text, _ -> {})),
                honoured("--mail-user=ADDRESS", "Where to send it."));
    }

    /** sbatch and salloc hand these on to the job's steps. */
    private static List<Option> steps() {
        return List.of(
                honoured(
                                "-m, --distribution=ORDER",
                                "How tasks are dealt to nodes: block, cyclic, plane=N or arbitrary.")
                        .checkedBy(Distribution::parse),
                honoured("--gpu-bind=RULE", "Which GPUs each task sees, as in per_task:1 or map_gpu:0,1.")
                        .checkedBy(GpuBinding::parse),
                honoured("--tres-bind=gres/gpu:RULE", "The same as --gpu-bind.")
                        .checkedBy(text -> GpuBinding.parse(HandedOn.asGpuBinding(text)))
                        .fromLaterRelease(),
                honoured("--mem-bind=none", "Tasks may use any memory, as always. Other rules are refused.")
                        .checkedBy(oneOf(
                                "--mem-bind",
                                "((q|quiet|v|verbose),)?no(ne)?",
                                "berth does not bind memory; run the program under numactl")));
    }

    private static List<Option> general() {
        return List.of(
                honoured("-J, --job-name=NAME", "The job's name."),
                honoured("--comment=TEXT", "A note to keep with the job."),
                honoured("--wckey=KEY", "A label to keep with the job."),
                honoured("-D, --chdir=FOLDER", "The folder to run in."),
                honoured("-Q, --quiet", "Print only errors and warnings."),
                honoured("-v, --verbose", "List the options in force, and where each came from."),
                honoured("-h, --help", "Show this help."),
                honoured("--usage", "Show this help."),
                honoured("-V, --version", "Show the version."));
    }

    /** For sbatch and srun. */
    private static List<Option> launch() {
        return List.of(
                honoured("-o, --output=PATTERN", "The file for its output; for a script, slurm-%j.out by default."),
                honoured("-e, --error=PATTERN", "The file for its errors; that for its output by default."),
                honoured("-i, --input=PATTERN", "The file for its input."),
                honoured("--open-mode=append|truncate", "Whether to keep what those files hold.")
                        .checkedBy(oneOf("--open-mode", "[at].*", "give append or truncate")),
                honoured("--export=ALL|NONE|LIST", "Which variables it gets, as in ALL,SEED=1."),
                honoured(
                                "--propagate[=LIMITS]",
                                "Which of your resource limits it gets, as in STACK,CORE; all by default.")
                        .checkedBy(Propagation::names),
                honoured("--test-only", "Say when and where it would start, and queue nothing."));
    }

    /** For sbatch and salloc. */
    private static List<Option> allocation() {
        return List.of(
                honoured("--get-user-env[=MODE]", "Add HOME, USER, LOGNAME, SHELL and PATH if it lacks them.")
                        .checkedBy(oneOf("--get-user-env", "\\d*[ls]?", "give seconds, L or S, or no value")),
                honoured("--wait-all-nodes=0|1", "A job's nodes are always ready when it starts.")
                        .checkedBy(text -> Counts.atLeast(0, "--wait-all-nodes", text)),
                refused("--resv-ports[=N]", "berth reserves no ports").fromLaterRelease());
    }

    private static List<Option> script() {
        return List.of(
                honoured(
                        "-a, --array=INDICES[%N]",
                        "A task for each index, as in 0-99 or 1-9:2, with N running at most."),
                honoured("--wrap=LINE", "Run this shell line instead of a script."),
                honoured("--export-file=FILE", "Take its variables from this file, parted by null characters."),
                honoured("--requeue", "Run it again after a preemption or a restart of the machine (the default)."),
                honoured("--no-requeue", "Never run it again."),
                honoured("--kill-on-invalid-dep=yes|no", "Cancel it once its dependencies can never be met.")
                        .checkedBy(oneOf("--kill-on-invalid-dep", "yes|no", "give yes or no")),
                honoured("--ignore-pbs", "Skip #PBS and #BSUB lines."),
                honoured("-W, --wait", "Return when it has ended, with its exit code."),
                honoured("--parsable", "Print only the job's id."),
                refused("--batch=FEATURES", "the script always runs on the first node"),
                refused("--x11[=WHERE]", "berth forwards no display; a job has your DISPLAY")
                        .fromLaterRelease());
    }

    private static List<Option> withoutEffects() {
        String clocks = "berth sets no clocks and no power caps";
        String readings = "berth takes no periodic readings";
        String reserved = "no core is set aside for the system";
        return List.of(
                withoutEffect("-s, --oversubscribe", "jobs never share a core"),
                withoutEffect("--priority=N", "the scheduler sets priorities; use --nice or scontrol top"),
                withoutEffect("-k, --no-kill[=off]", "a job's nodes never fail one at a time")
                        .checkedBy(oneOf("--no-kill", "|off|no|set", "give off, or no value")),
                withoutEffect("--cpu-freq=RANGE", clocks),
                withoutEffect("--gpu-freq=RANGE", clocks),
                withoutEffect("--power=FLAGS", clocks),
                withoutEffect("--acctg-freq=LIST", readings),
                withoutEffect("--profile=LIST", readings),
                withoutEffect("-S, --core-spec=N", reserved),
                withoutEffect("--thread-spec=N", reserved),
                withoutEffect("--delay-boot=MINUTES", "berth restarts no nodes"),
                withoutEffect("--network=TYPE", "berth sets up no network"),
                withoutEffect("--cluster-constraint=LIST", "there is no federation"),
                withoutEffect("--mcs-label=LABEL", "jobs have no security labels"),
                withoutEffect("--extra=TEXT", "berth keeps no such field; use --comment")
                        .fromLaterRelease(),
                withoutEffect("--stepmgr", "the service manages all steps").fromLaterRelease());
    }

    private static List<Option> refusals() {
        String layout = "a site has no map of its network; name nodes with --nodelist";
        String buffers = "there are no burst buffers";
        String containers = "start the container from the script";
        String identity = "a job runs as whoever submits it";
        return List.of(
                refused("--prefer=FEATURES", "a feature is either needed or not; use --constraint"),
                refused("--gpus-per-socket=N", "berth ties no GPU to a socket; use --gpus-per-node"),
                refused("--resources=LIST", "a site has no hierarchical resources")
                        .fromLaterRelease(),
                refused("--contiguous", layout),
                refused("--segment=N", layout).fromLaterRelease(),
                refused("--consolidate-segments", layout).fromLaterRelease(),
                refused("--spread-segments", layout).fromLaterRelease(),
                refused("--bb=SPEC", buffers),
                refused("--bbf=FILE", buffers),
                refused("--container=BUNDLE", containers),
                refused("--container-id=ID", containers).fromLaterRelease(),
                refused("--oom-kill-step[=0|1]", "berth does not enforce a job's memory")
                        .fromLaterRelease(),
                refused("--reboot", "berth restarts no nodes"),
                refused("--context=CONTEXT", identity),
                refused("--uid=USER", identity),
                refused("--gid=GROUP", identity));
    }

    private static Option count(String synopsis, String help) {
        return checked(honoured(synopsis, help), Counts::positive);
    }

    private static Option memory(String synopsis, String help) {
        return checked(honoured(synopsis, help), Sizes::parse);
    }

    private static Option time(String synopsis, String help) {
        return checked(honoured(synopsis, help), Times::parseLimit);
    }

    private static Option date(String synopsis, String help) {
        return checked(
                honoured(synopsis, help),
                (name, text) -> QueueOptions.date(name, text, ZonedDateTime.now(ZoneOffset.UTC)));
    }

    private static Option checked(Option option, BiConsumer<String, String> parser) {
        return option.checkedBy(text -> parser.accept(option.spelled(), text));
    }

    private static Consumer<String> oneOf(String option, String forms, String advice) {
        return text -> {
            if (!text.toLowerCase(Locale.ROOT).matches(forms)) {
                throw BadOption.invalid(option, advice);
            }
        };
    }
}
