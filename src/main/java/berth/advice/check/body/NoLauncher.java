package berth.advice.check.body;

import berth.advice.check.Finding;
import berth.advice.check.Subject;
import berth.advice.check.body.Call.Kind;
import berth.advice.shell.Context;
import berth.advice.shell.Word;
import berth.model.Text;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

final class NoLauncher implements BodyRule {
    /** Signs that the script or its program shares out the work by itself. */
    private static final Pattern SPREADS = Pattern.compile(
            "SLURM_(N?TASKS|NPROCS|NNODES|NODELIST|JOB_NODELIST|JOB_NUM_NODES|CPUS_ON_NODE|JOB_CPUS)|(?i:(host|machine|node)[_-]?(file|list))");

    private static final Pattern SPREADING_ARGUMENT =
            Pattern.compile("(?i)slurm|dask|scoop|\\bray\\b|--?(np|nprocs?|ranks)\\b");
    private static final Pattern LAUNCHER = Pattern.compile("\\b(srun|mpirun|mpiexec|ssh)\\b");

    @Override
    public String code() {
        return "no-launcher";
    }

    @Override
    public String manual() {
        return """
                The job asks for several nodes or tasks, and nothing starts them. A script runs once, on the first node, \
                so the rest is paid for and idle, or the program waits for peers that never come. Start the program with \
                `srun`, or ask for one task and give it `--cpus-per-task`. A script with any command that could be a \
                launcher, or that hands the job's size to its program, gets no finding.""";
    }

    @Override
    public Stream<Finding> check(Subject subject, Body body) {
        // A launcher may be in a string or a here-document, for a program to use.
        List<Call> work = body.mentions(LAUNCHER) ? List.of() : Payload.ifLocal(body);
        return JobShape.of(subject).stream()
                .flatMap(job -> Payload.main(work).stream()
                        // A trainer fills its own node, whatever the tasks are, and reaches no other.
                        .filter(main ->
                                main.kind() == Kind.TRAINER ? job.leastNodes() > 1 : leavesTasksIdle(job, body, work))
                        .map(main -> report(job, main)));
    }

    private static boolean leavesTasksIdle(JobShape job, Body body, List<Call> work) {
        if (body.mentions(SPREADS)
                || work.stream()
                        .flatMap(call -> call.arguments().stream())
                        .map(Word::outline)
                        .anyMatch(SPREADING_ARGUMENT.asPredicate())) {
            return false;
        }
        long tasks = job.resources().tasksOn(job.leastNodes());
        // Background commands can use the tasks' CPUs, and so can threads if all are on one node.
        boolean usesCpus = work.stream().anyMatch(call -> call.command().in(Context.BACKGROUND))
                || (job.nodes().equals(Optional.of(1))
                        && (body.mentions(Pattern.compile("[= ]" + tasks + "(?![\\w.])"))
                                || work.stream().anyMatch(call -> call.kind() == Kind.TRAINER)));
        return job.leastNodes() > 1 || (tasks > 1 && !usesCpus);
    }

    private Finding report(JobShape job, Call main) {
        long tasks = job.resources().tasksOn(job.leastNodes());
        String asked = job.leastNodes() > 1 ? Text.count(job.leastNodes(), "node") : Text.count(tasks, "task");
        Finding finding = finding(
                        main.place(), "the job asks for %s, and nothing starts more than one".formatted(asked))
                .withLabel("runs once, on the first node");

        if (main.kind() == Kind.TRAINER) {
            return finding.help(
                    "start one on each node", CommandEdits.under("srun " + LauncherPerTask.ONE_A_NODE, main));
        }
        String otherwise = job.leastNodes() > 1
                ? "--nodes=1"
                : "--ntasks=1 --cpus-per-task=" + tasks * job.resources().cpusForEachTask();
        return finding.help(
                "start a copy for each task with srun; if it is one process, ask for " + otherwise,
                CommandEdits.under("srun", main));
    }
}
