package berth.dialect;

import static java.util.Objects.requireNonNull;

import berth.model.Job;
import berth.model.JobState;
import berth.model.Outcome;
import berth.model.Problem;
import berth.model.Step;
import berth.model.Text;
import berth.slurm.Cell;
import berth.slurm.JobText;
import berth.slurm.Times;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The columns that sacct can show. */
final class SacctFields {
    /** A job's own line has no step. */
    record Row(Job job, Optional<Step> step) {}

    record Field(String title, Cell cell, Function<Row, String> value) {}

    private final Map<String, Field> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** Each field has a title, a width, its value for a job, and its value for a step. */
    SacctFields(Call call, Instant now) {
        Function<Step, Optional<Instant>> end =
                step -> Optional.ofNullable(step.outcome()).map(Outcome::at);
        Function<Step, Optional<Outcome.Usage>> usage =
                step -> Optional.ofNullable(step.outcome()).map(Outcome::usage);
        Function<Step, String> start = step -> call.date(Optional.of(step.started()), "");
        Function<Step, String> blank = _ -> "";
        Function<Row, String> id =
                row -> row.job.id() + row.step.map(step -> "." + step.label()).orElse("");
        fields.put("JobID", new Field("JobID", new Cell(12, false), id));
        fields.put("JobIDRaw", new Field("JobIDRaw", new Cell(12, false), id));
        add("Account", 10, _ -> "", blank);
        add(
                "AllocCPUS",
                10,
                JobText::cpuCount,
                step -> step.allocation().first().cpus().size());
        add("Elapsed", 10, job -> Times.full(job.elapsed(now)), step -> Times.full(step.elapsed(now)));
        add(
                "End",
                19,
                job -> call.date(Optional.ofNullable(job.ended()), "Unknown"),
                step -> call.date(end.apply(step), "Unknown"));
        add(
                "ExitCode",
                8,
                job -> JobText.exitCode(ownOutcome(job)),
                step -> JobText.exitCode(Optional.ofNullable(step.outcome())));
        add("JobName", 10, job -> job.request().name(), Step::name);
        add(
                "MaxRSS",
                10,
                _ -> "",
                step -> usage.apply(step)
                        .map(used -> used.peakKibibytes() + "K")
                        .orElse(""));
        add(
                "NCPUS",
                10,
                JobText::cpuCount,
                step -> step.allocation().first().cpus().size());
        add("NNodes", 8, JobText::nodeCount, _ -> 1);
        add(
                "NodeList",
                15,
                job -> job.run() == null ? "None assigned" : JobText.nodeList(job),
                step -> step.allocation().first().node());
        add("Partition", 10, job -> job.demand().partition(), blank);
        add("ReqMem", 10, job -> job.demand().leastMemory(), blank);
        add("Start", 19, job -> call.date(JobText.start(job), "Unknown"), start);
        add("State", 10, SacctFields::state, SacctFields::state);
        add("Submit", 19, job -> call.date(Optional.of(job.submitted()), ""), start);
        add("Timelimit", 10, job -> Times.limit(job.demand().timeLimit(), Times::full), blank);
        add("TotalCPU", 10, job -> cpu(job.usage()), step -> cpu(usage.apply(step)));
        add("User", 9, job -> job.origin().user().name(), blank);
        add("WorkDir", 20, job -> job.request().folder(), blank);
    }

    /** Reads "state" or "state%20". */
    Field named(String text) {
        Matcher parts = Pattern.compile("(\\w+)(?:%(-?)(\\d{1,4}))?").matcher(text.strip());
        Field field = parts.matches() ? fields.get(parts.group(1)) : null;
        if (field == null) {
            throw new Problem("Invalid field requested: \"" + Text.printable(text) + "\"\nthis version of berth has "
                    + String.join(", ", fields.keySet()));
        }
        return parts.group(3) == null
                ? field
                : new Field(
                        field.title,
                        new Cell(
                                Integer.parseInt(parts.group(3)), parts.group(2).isEmpty()),
                        field.value);
    }

    private void add(String title, int width, Function<Job, ?> ofJob, Function<Step, ?> ofStep) {
        Function<Row, String> value =
                row -> String.valueOf(row.step.isPresent() ? ofStep.apply(row.step.get()) : ofJob.apply(row.job));
        fields.put(title, new Field(title, new Cell(width, true), value));
    }

    /** When a job is stopped from outside, only its steps show the signal. */
    private static Optional<Outcome> ownOutcome(Job job) {
        return job.outcome().filter(_ -> job.state() == JobState.FAILED);
    }

    private static String state(Job job) {
        return switch (job.state()) {
            case CANCELLED -> "CANCELLED by " + job.origin().user().uid();
            case COMPLETING ->
                requireNonNull(job.fate()).state() == JobState.CANCELLED
                        ? "CANCELLED by " + job.origin().user().uid()
                        : "RUNNING";
            default -> job.state().name();
        };
    }

    private static JobState state(Step step) {
        Outcome outcome = step.outcome();
        if (outcome == null) {
            return JobState.RUNNING;
        }
        return outcome.cause() == Outcome.Cause.EXITED && outcome.signal() == 0
                ? outcome.jobState()
                : JobState.CANCELLED;
    }

    private static String cpu(Optional<Outcome.Usage> usage) {
        return usage.map(used -> Times.cpu(used.cpu())).orElse("");
    }
}
