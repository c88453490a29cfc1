package berth.dialect;

import static berth.slurm.Option.honoured;
import static java.util.Objects.requireNonNullElse;

import berth.engine.JobFilter;
import berth.engine.Snapshot;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobState;
import berth.slurm.Arguments;
import berth.slurm.Format;
import berth.slurm.JobText;
import berth.slurm.Option;
import berth.slurm.OptionTable;
import berth.slurm.Times;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

final class Squeue implements SlurmCommand {
    private static final String DEFAULT_FORMAT = "%.18i %.9P %.8j %.8u %.2t %.10M %.6D %R";

    private static final OptionTable OPTIONS = OptionTable.of(
            List.of(
                    honoured("-j, --jobs=IDS", "Only these jobs."),
                    honoured("-n, --name=NAMES", "Only jobs with these names."),
                    honoured("-p, --partition=NAMES", "Only jobs in these partitions."),
                    honoured("-t, --states=STATES", "Only jobs in these states, or \"all\"."),
                    honoured("-u, --user=USERS", "Only these users' jobs."),
                    honoured("--me", "Only your jobs."),
                    honoured("-a, --all", "Jobs in hidden partitions too; berth hides none."),
                    honoured("-o, --format=FORMAT", "The columns, such as \"%.8i %j %T %R\"."),
                    honoured("-h, --noheader", "Leave the header out."),
                    honoured("--help", "Show this help."),
                    honoured("--usage", "Show this help."),
                    honoured("-V, --version", "Show the version.")),
            Option.refused("""
                    -A,--account= -r,--array --array-unique -M,--clusters= --federation -O,--Format= --hide -i,--iterate=
                    --json -L,--licenses= --local -l,--long --noconvert -w,--nodelist= -P,--priority -q,--qos=
                    -R,--reservation= --sibling -S,--sort= --start -s,--steps[=] -v,--verbose --yaml
                    """));

    private static final Comparator<Job> ORDER = Comparator.comparing(
                    (Job job) -> job.demand().partition())
            .thenComparing(job -> JobText.code(job.state()))
            .thenComparing(Job::id);

    @Override
    public String usage() {
        return "[OPTION...]\nLists the jobs that wait or run.";
    }

    @Override
    public OptionTable options() {
        return OPTIONS;
    }

    @Override
    public int run(Call call, Arguments arguments) {
        SlurmCommand.rejectOperands(arguments);
        Set<JobId> ids = Selection.ids(arguments.list("jobs"), "Invalid job id: ");
        Selection selection = Selection.of(call, arguments, "name", Selection.states(arguments.list("states")));
        boolean wantsEnded = selection.states().stream().anyMatch(JobState::isFinal);
        Snapshot snapshot = wantsEnded || ids.size() == 1
                ? call.unfinishedAndRecent(ids)
                : call.engine().snapshot(new JobFilter(ids, null));
        if (ids.size() == 1 && snapshot.jobs().isEmpty()) {
            call.relay().err("slurm_load_jobs error: Invalid job id specified\n");
            return 1;
        }
        List<Job> jobs = snapshot.jobs().stream()
                .filter(job ->
                        selection.matches(job) && (wantsEnded || !job.state().isFinal()))
                .sorted(ORDER)
                .toList();
        String format = arguments
                .value("format")
                .or(() -> call.caller().variable("SQUEUE_FORMAT"))
                .orElse(DEFAULT_FORMAT);
        call.relay()
                .out(new Format<>(format, columns(call, snapshot))
                        .table(!arguments.has("noheader"), jobs, call::shown));
        return 0;
    }

    private static Map<String, Format.Column<Job>> columns(Call call, Snapshot snapshot) {
        Function<Job, String> reason = job -> JobText.reason(job, snapshot.reasonFor(job));
        Function<Job, Duration> elapsed = job -> job.elapsed(snapshot.taken());
        return Map.ofEntries(
                column("A", "JOBID", Job::id),
                column(
                        "b",
                        "TRES_PER_NODE",
                        job -> Optional.ofNullable(job.demand().resources().gpusPerNode())
                                .map(JobText::gres)
                                .orElse("N/A")),
                column("C", "CPUS", JobText::cpuCount),
                column("D", "NODES", JobText::nodeCount),
                column("e", "END_TIME", job -> call.date(JobText.end(job), job.run() == null ? "N/A" : "NONE")),
                column("i", "JOBID", Job::id),
                column("j", "NAME", job -> job.request().name()),
                column("k", "COMMENT", job -> requireNonNullElse(job.request().comment(), "(null)")),
                column("l", "TIME_LIMIT", job -> Times.limit(job.demand().timeLimit(), Times::compact)),
                column("M", "TIME", elapsed.andThen(Times::compact)),
                column("m", "MIN_MEMORY", JobText::minMemory),
                column("N", "NODELIST", JobText::nodeList),
                column("o", "COMMAND", job -> requireNonNullElse(job.request().command(), "(null)")),
                column("P", "PARTITION", job -> job.demand().partition()),
                column(
                        "R",
                        "NODELIST(REASON)",
                        job -> showsReason(job) ? "(" + reason.apply(job) + ")" : JobText.nodeList(job)),
                column("r", "REASON", reason),
                column("S", "START_TIME", job -> call.date(JobText.start(job), "N/A")),
                column("T", "STATE", Job::state),
                column("t", "ST", job -> JobText.code(job.state())),
                column("u", "USER", job -> job.origin().user().name()),
                column("V", "SUBMIT_TIME", job -> call.date(Optional.of(job.submitted()), "N/A")),
                column("Z", "WORK_DIR", job -> job.request().folder()));
    }

    private static boolean showsReason(Job job) {
        return job.state() == JobState.PENDING || job.state() == JobState.FAILED || job.state() == JobState.TIMEOUT;
    }

    private static Map.Entry<String, Format.Column<Job>> column(String letter, String title, Function<Job, ?> value) {
        return Map.entry(letter, new Format.Column<>(title, job -> String.valueOf(value.apply(job))));
    }
}
