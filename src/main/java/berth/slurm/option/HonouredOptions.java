package berth.slurm.option;

import static berth.slurm.option.Option.honoured;

import berth.model.Text;
import berth.slurm.Counts;
import berth.slurm.Distribution;
import berth.slurm.Sizes;
import berth.slurm.Times;
import berth.slurm.binding.GpuBinding;
import berth.slurm.binding.MemoryBinding;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The rows of {@link JobOptions} that berth acts on, by topic. */
final class HonouredOptions {
    private HonouredOptions() {}

    /** For all three commands. */
    static List<Option> shared() {
        return Stream.of(size(), gpus(), place(), queue(), steps(), general())
                .flatMap(List::stream)
                .toList();
    }

    private static List<Option> size() {
        return List.of(
                honoured("-N, --nodes=MIN[-MAX]", "How many nodes.").checkedBy(Counts::nodes),
                honoured("--use-min-nodes", "Take the least of a range of nodes, not the most."),
                honoured("--spread-job", "Take as many nodes as there are tasks, if they are free."),
                count("-n, --ntasks=N", "How many tasks."),
                count("--ntasks-per-node=N", "How many tasks on each node.").alias("tasks-per-node"),
                count("--ntasks-per-socket=N", "Take nodes with enough sockets for N tasks on each."),
                count("--ntasks-per-core=N", "With 1, a task of one CPU has a whole core."),
                count("-c, --cpus-per-task=N", "CPUs for each task."),
                count("--mincpus=N", "The least CPUs on each node."),
                honoured("-O, --overcommit", "Take one task's CPUs on each node, however many tasks there are."),
                honoured(
                                "--exclusive[=user|mcs]",
                                "Take all the CPUs and GPUs of each node. With user or mcs it has no effect.")
                        .checkedBy(oneOf(
                                "--exclusive", "|user|mcs|exclusive|oversubscribe", "give user, mcs or no value")),
                memory("--mem=SIZE", "Memory on each node, such as 16G; 0 for all of it."),
                memory("--mem-per-cpu=SIZE", "Memory for each CPU."),
                time("-t, --time=TIME", "The time limit: MINUTES, HH:MM:SS or DAYS-HH:MM:SS."),
                time("--time-min=TIME", "Accept a limit as short as this where a partition or QOS allows no more."));
    }

    private static List<Option> gpus() {
        return List.of(
                honoured("--gres=gpu[:TYPE][:N]", "GPUs on each node; or shard:N for parts of one.")
                        .checkedBy(GpuOptions::answerHelp),
                honoured("-G, --gpus=[TYPE:]N", "GPUs in all."),
                honoured("--gpus-per-node=[TYPE:]N", "GPUs on each node."),
                honoured("--gpus-per-task=[TYPE:]N", "GPUs for each task."),
                count("--ntasks-per-gpu=N", "How many tasks for each GPU.").alias("ntasks-per-tres"),
                count("--cpus-per-gpu=N", "CPUs for each GPU."),
                memory("--mem-per-gpu=SIZE", "The node's memory for each GPU, not the GPU's own."),
                honoured("--tres-per-task=LIST", "CPUs and GPUs for each task, as in cpu=4,gres/gpu=1.")
                        .fromLaterRelease(),
                honoured(
                                "--gres-flags=FLAG",
                                "With enforce-binding it waits for cores near its GPUs; with disable-binding, as by default, it prefers them.")
                        .checkedBy(oneOf(
                                "--gres-flags",
                                "(enforce|disable)-binding",
                                "give enforce-binding or disable-binding")));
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
                honoured(
                        "--hint=HINT",
                        "With nomultithread, compute_bound or memory_bound a CPU is a whole core; with multithread, a thread."),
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
                                "How tasks are dealt to nodes (block, cyclic, plane=N or arbitrary), then to sockets and cores, as in block:fcyclic.")
                        .checkedBy(text -> Distribution.parse(text.replaceFirst("^verbose,", ""))),
                honoured("--gpu-bind=RULE", "Which GPUs each task sees: " + GpuBinding.FORMS + ".")
                        .checkedBy(GpuBinding::parse),
                honoured("--tres-bind=gres/gpu:RULE", "The same as --gpu-bind.")
                        .checkedBy(text -> GpuBinding.parse(InheritedOptions.asGpuBinding(text)))
                        .fromLaterRelease(),
                honoured("--mem-bind=RULE", "Where each task's memory is: " + MemoryBinding.FORMS + ".")
                        .checkedBy(MemoryBinding::parse));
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
    static List<Option> launch() {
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
    static List<Option> allocation() {
        return List.of(
                honoured("--get-user-env[=MODE]", "Add HOME, USER, LOGNAME, SHELL and PATH if it lacks them.")
                        .checkedBy(oneOf("--get-user-env", "\\d*[ls]?", "give seconds, L or S, or no value")),
                honoured("--wait-all-nodes=0|1", "A job's nodes are always ready when it starts.")
                        .checkedBy(text -> Counts.atLeast(0, "--wait-all-nodes", text)));
    }

    static List<Option> script() {
        return List.of(
                honoured(
                        "-a, --array=INDICES[%N]",
                        "A task for each index, as in 0-99 or 1-9:2, with N running at most."),
                honoured("--wrap=LINE", "Run this shell line instead of a script."),
                honoured("--export-file=FILE", "Take its variables from this file, separated by null characters."),
                honoured("--requeue", "Run it again after a preemption or a restart of the machine (the default)."),
                honoured("--no-requeue", "Never run it again."),
                honoured("--kill-on-invalid-dep=yes|no", "Cancel it once its dependencies can never be met.")
                        .checkedBy(oneOf("--kill-on-invalid-dep", "yes|no", "give yes or no")),
                honoured("--ignore-pbs", "Skip #PBS and #BSUB lines."),
                honoured("-W, --wait", "Return when it has ended, with its exit code."),
                honoured("--parsable", "Print only the job's id."));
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

    static Consumer<String> oneOf(String option, String forms, String advice) {
        return text -> {
            if (!text.toLowerCase(Locale.ROOT).matches(forms)) {
                throw BadOption.invalid(option, advice);
            }
        };
    }
}
