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

/** What squeue says. The controller knows a job until some minutes after its end. */
final class Queue {
    private static final String NOT_A_TASK = "N/A";

    /** Slurm's own errors start here, and stand in for a wait status when a job cannot be launched. */
    private static final int FIRST_ERROR = 1000;

    private final Table table = new Table("""
            JobID ArrayJobID ArrayTaskID State Reason Dependency RestartCnt exit_code StartTime TimeUsed TimeLimit
            NodeList BatchHost BatchFlag tres-alloc UserName Name WorkDir StdOut StdErr""");

    List<String> question(JobRef job) {
        return List.of(
                "squeue", "--jobs=" + job, "--all", "--states=all", "--noheader", "--noconvert", table.forSqueue());
    }

    /** Leaves out the other parts of a heterogeneous job, whose first part has the script. */
    List<JobStatus> read(JobRef job, String output) {
        String id = job.id().toString();
        return table.read(output).stream()
                .filter(row ->
                        row.text("JobID").equals(id) || row.text("ArrayJobID").equals(id))
                .map(Queue::status)
                .toList();
    }

    private static JobStatus status(Table.Row row) {
        if (row.text("BatchFlag").equals("0")) {
            throw new Problem("job " + row.text("JobID") + " belongs to an srun or an salloc, which has its output");
        }
        JobState state = Values.state(row.text("State"));
        JobStatus.Grant grant =
                state == JobState.PENDING ? null : Values.grant(row.text("NodeList"), row.text("tres-alloc"));
        JobStatus.End end = state.isFinal() ? end(row) : null;
        // While a run that was requeued is completing, its count of restarts is already the next run's.
        boolean opened = grant != null && state != JobState.COMPLETING && (end == null || end.failure() == null);
        return new JobStatus(
                name(row),
                state,
                row.number("RestartCnt").orElse(0L).intValue(),
                null,
                state == JobState.PENDING ? reason(row) : null,
                grant,
                opened ? output(row) : null,
                end);
    }

    private static String name(Table.Row row) {
        String tasks = row.text("ArrayTaskID");
        if (tasks.equals(NOT_A_TASK)) {
            return row.text("JobID");
        }
        return row.text("ArrayJobID") + "_" + (row.number("ArrayTaskID").isPresent() ? tasks : "[" + tasks + "]");
    }

    private static Reason reason(Table.Row row) {
        String word = row.text("Reason");
        if (word.equals("None")) {
            return new Reason.Reported(row.text("State"));
        }
        if (word.equals("BeginTime") && row.time("StartTime").isPresent()) {
            return new Reason.NotBefore(row.time("StartTime").get());
        }
        return new Reason.Reported(word.startsWith("Dependency") ? word + ", " + row.text("Dependency") : word);
    }

    private static JobStatus.End end(Table.Row row) {
        int status = row.number("exit_code")
                .filter(number -> number <= 0xffff)
                .orElse(0L)
                .intValue();
        int signal = status & 0x7f;
        JobStatus.End end = Values.end(
                new JobStatus.Exit(signal == 0 ? status >> 8 : 0, signal),
                Values.duration(row.text("TimeUsed")).orElse(Duration.ZERO),
                row.text("TimeLimit"));
        boolean notLaunched = status >= FIRST_ERROR && signal != 0 && end.failure() == null;
        return notLaunched
                ? end.withExit(JobStatus.Exit.CLEAN).withFailure("Slurm could not launch it (its error " + status + ")")
                : end;
    }

    /** For a task that names no file, squeue gives the name that a lone job's would have. */
    private static String pattern(Table.Row row, String stream) {
        boolean unnamed = row.text(stream).equals(row.text("WorkDir") + "/slurm-" + row.text("JobID") + ".out");
        return !unnamed
                ? row.text(stream)
                : row.text("ArrayTaskID").equals(NOT_A_TASK) ? "slurm-%j.out" : "slurm-%A_%a.out";
    }

    private static JobStatus.Output output(Table.Row row) {
        var fields = new FilePattern.Fields(
                row.text("WorkDir"),
                row.text("Name"),
                row.text("UserName"),
                row.text("JobID"),
                row.text("ArrayJobID"),
                row.number("ArrayTaskID").map(Long::intValue).orElse(null),
                row.text("BatchHost"));
        String out = FilePattern.expand(pattern(row, "StdOut"), fields);
        String error = row.text("StdErr").isEmpty() ? out : FilePattern.expand(pattern(row, "StdErr"), fields);
        return new JobStatus.Output(out, error, row.time("StartTime").orElse(Instant.EPOCH));
    }
}
