package berth.cluster.why;

import berth.cluster.Question;
import berth.cluster.SacctJob;
import berth.cluster.Table;
import berth.cluster.Values;
import berth.engine.JobStatus;
import berth.model.ArrayPart;
import berth.model.JobId;
import berth.model.JobState;
import berth.model.Queueing;
import berth.model.Request;
import berth.model.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One run of a job, in Slurm's accounts.
 *
 * @param restarts how many runs came before it
 */
record Accounted(SacctJob job, int restarts) {
    private static final Table TABLE = new Table("""
            JobID JobIDRaw State ExitCode Submit Start End Timelimit Partition QOS Account NodeList AllocTRES MaxRSS User
            JobName WorkDir SubmitLine""");

    private static final Pattern TASKS = Pattern.compile("(\\d{1,18})_\\[?([\\d,:%-]+)]?");
    private static final Pattern CANCELLER = Pattern.compile("CANCELLED by (\\d{1,10})");

    static Question question(String ids) {
        return Question.aboutJobs(TABLE.sacct("--jobs=" + ids, "--duplicates"));
    }

    /** Each job's runs are in the order of their starts. */
    static List<Accounted> read(String output) {
        var earlier = new HashMap<String, List<Accounted>>();
        for (SacctJob job : SacctJob.read(TABLE, output)) {
            if (job.row().number("JobIDRaw").isPresent()) {
                List<Accounted> own = earlier.computeIfAbsent(job.row().text("JobIDRaw"), _ -> new ArrayList<>());
                own.removeIf(run -> !run.isEarlierRunOf(job.row()));
                own.add(new Accounted(job, own.size()));
            }
        }
        return earlier.values().stream().flatMap(List::stream).toList();
    }

    /** Slurm also starts a new record when a job is resized, and uses ids again. */
    private boolean isEarlierRunOf(Table.Row later) {
        return state().isFinal()
                && row().text("User").equals(later.text("User"))
                && row().text("WorkDir").equals(later.text("WorkDir"));
    }

    Table.Row row() {
        return job.row();
    }

    JobId id() {
        return new JobId(row().number("JobIDRaw").orElseThrow());
    }

    Optional<ArrayPart> array() {
        Matcher tasks = TASKS.matcher(row().text("JobID"));
        return !tasks.matches()
                ? Optional.empty()
                : Values.tasks(tasks.group(2))
                        .map(parsed -> JobMaker.part(
                                new JobId(Long.parseLong(tasks.group(1))),
                                parsed,
                                !tasks.group().endsWith("]")));
    }

    JobId family() {
        return array().map(ArrayPart::id).orElseGet(this::id);
    }

    JobState state() {
        return job.stateOfRun();
    }

    Optional<Long> cancellersUid() {
        return Optional.of(CANCELLER.matcher(row().text("State")))
                .filter(Matcher::matches)
                .map(by -> Long.valueOf(by.group(1)));
    }

    /** What the accounts hold of what it asked for. */
    Request request() {
        Request plain = Request.of(Request.Kind.SBATCH, row().text("JobName"), row().text("WorkDir"));
        return plain.with()
                .partitions(Text.words(row().text("Partition"), ','))
                .timeLimit(Values.limit(row().text("Timelimit")).orElse(null))
                .queueing(Queueing.PLAIN.withAccount(job.account()))
                .build();
    }

    RunEnd finish(Instant now) {
        JobStatus.Exit exit =
                job.exitOfScript().filter(_ -> state() != JobState.FAILED).orElseGet(job::exit);
        return new RunEnd(
                state(),
                row().time("Start"),
                row().time("End").orElse(now),
                row().text("NodeList"),
                Values.tres(row().text("AllocTRES")),
                Values.end(exit, Duration.ZERO, ""));
    }
}
