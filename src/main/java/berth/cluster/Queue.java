package berth.cluster;

import berth.engine.JobStatus;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Problem;
import berth.model.Reason;
import berth.slurm.FilePattern;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Where jobs stand, as squeue says. The controller knows a job until some minutes after its end. */
public final class Queue {
    /** What {@link #status} reads beside {@link QueueRow#FIELDS}. */
    public static final String FIELDS = " RestartCnt exit_code TimeUsed BatchHost BatchFlag WorkDir StdOut StdErr ";

    /** Why a job may be unknown when the accounts have not answered. */
    public static final String FORGETS =
            "it forgets jobs some minutes after their end, and its accounts are off or out of reach";

    static final Table TABLE = new Table(QueueRow.FIELDS + FIELDS);

    /** Slurm's own errors start here, and stand in for a wait status when a job cannot be launched. */
    private static final int FIRST_ERROR = 1000;

    private Queue() {}

    static List<String> question(JobRef job) {
        return QueueRow.question(TABLE, "--jobs=" + job, "--states=all");
    }

    /** squeue fails, where it could list nothing, when it is asked for one job that the controller does not know. */
    public static boolean knowsNone(LoginNode.Reply reply) {
        return reply.status() != 0 && reply.errors().contains("Invalid job id");
    }

    /** Leaves out the other parts of a heterogeneous job, whose first part has the script. */
    static List<JobStatus> read(JobRef job, String output) {
        List<QueueRow> own = QueueRow.read(TABLE, output).stream()
                .filter(each -> each.id().equals(job.id()) || each.family().equals(job.id()))
                .toList();
        if (!own.stream().allMatch(Queue::isBatch)) {
            throw new Problem("job " + job + " belongs to an srun or an salloc, which has its output");
        }
        return own.stream().map(Queue::status).toList();
    }

    public static JobStatus status(QueueRow job) {
        Table.Row row = job.row();
        JobState state = job.state();
        JobStatus.Grant grant =
                state == JobState.PENDING ? null : Values.grant(row.text("NodeList"), row.text("tres-alloc"));
        JobStatus.End end = state.isFinal() ? end(job) : null;
        // While a run that was requeued is completing, its count of restarts is already the next run's.
        boolean opened = grant != null && state != JobState.COMPLETING && (end == null || end.failure() == null);
        return new JobStatus(
                job.label(),
                state,
                job.count("RestartCnt"),
                null,
                state == JobState.PENDING ? reason(job) : null,
                grant,
                opened && isBatch(job) ? output(job) : null,
                end);
    }

    public static boolean isBatch(QueueRow job) {
        return job.count("BatchFlag") > 0;
    }

    private static Reason reason(QueueRow job) {
        String word = job.reason();
        Optional<Instant> begin = job.row().time("StartTime");
        if (word.equals("BeginTime") && begin.isPresent()) {
            return new Reason.NotBefore(begin.get());
        }
        return new Reason.Reported(
                word.startsWith("Dependency") ? word + ", " + job.row().text("Dependency") : word);
    }

    public static JobStatus.End end(QueueRow job) {
        Table.Row row = job.row();
        JobStatus.End end = Values.end(
                Values.exit(row.text("exit_code")),
                Values.duration(row.text("TimeUsed")).orElse(Duration.ZERO),
                row.text("TimeLimit"));
        int status = job.count("exit_code");
        boolean notLaunched = status >= FIRST_ERROR && end.exit().signal() != 0;
        return notLaunched
                ? end.withExit(JobStatus.Exit.CLEAN).withFailure("Slurm could not launch it (its error " + status + ")")
                : end;
    }

    /** The pattern for the name of its error output. */
    public static String errorPattern(QueueRow job) {
        return pattern(job, job.value("StdErr").isPresent() ? "StdErr" : "StdOut");
    }

    /** For a task that names no file, some releases give the name that a lone job's would have, and some none. */
    private static String pattern(QueueRow job, String stream) {
        String ofALoneJob = job.row().text("WorkDir") + "/slurm-" + job.id() + ".out";
        return job.value(stream)
                .filter(named -> !named.equals(ofALoneJob))
                .orElse(Values.usualOutput(job.tasks().isPresent()));
    }

    private static JobStatus.Output output(QueueRow job) {
        Table.Row row = job.row();
        var fields = new FilePattern.Fields(
                row.text("WorkDir"),
                row.text("Name"),
                row.text("UserName"),
                row.text("JobID"),
                row.text("ArrayJobID"),
                row.number("ArrayTaskID").map(Long::intValue).orElse(null),
                row.text("BatchHost"));
        return new JobStatus.Output(
                FilePattern.expand(pattern(job, "StdOut"), fields),
                FilePattern.expand(errorPattern(job), fields),
                row.time("StartTime").orElse(Instant.EPOCH));
    }
}
