package berth.view.why;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import berth.advice.why.ErrorOutput;
import berth.advice.why.Postmortem;
import berth.device.Quantities;
import berth.engine.Explanation;
import berth.engine.Explanation.Case;
import berth.model.Caller;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Reason;
import berth.model.Text;
import berth.slurm.Times;
import berth.view.Reasons;
import berth.view.text.Cell;
import berth.view.text.Column;
import berth.view.text.Screen;
import berth.view.text.Tint;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;

/** An explanation in words, for a terminal or a page to lay out. */
public final class WhyLines {
    private static final int LONGEST_TASK_LIST = 60;
    private static final int LONGEST_NAME = 40;
    private static final int MOST_GROUPS = 12;

    private static final String SLURMS = "Slurm";
    private static final String BERTHS_ESTIMATE = "berth's estimate";

    public sealed interface Part {}

    /** A detail belongs to the line before it. A command to type is cyan. */
    public record Line(boolean isDetail, Cell words) implements Part {}

    public record Gap() implements Part {}

    public record Holders(List<Column<Explanation.Holder>> columns, List<Explanation.Holder> rows) implements Part {}

    /** The last lines of a job's error output. */
    public record Output(String introduction, List<String> tail) implements Part {}

    private final Postmortem postmortem;
    private final Explanation explanation;
    private final Caller caller;
    private final Screen screen;
    private final List<Part> parts = new ArrayList<>();

    private WhyLines(Postmortem postmortem, Caller caller, Screen screen) {
        this.postmortem = postmortem;
        this.explanation = postmortem.explanation();
        this.caller = caller;
        this.screen = screen;
    }

    public static List<Part> of(Postmortem postmortem, Caller caller, Screen screen) {
        return new WhyLines(postmortem, caller, screen).tell();
    }

    private List<Part> tell() {
        List<Case> cases = postmortem.cases();
        String title = explanation.job() + " (" + screen.clip(Text.printable(explanation.name()), LONGEST_NAME) + ")";
        if (!explanation.array()) {
            tell(cases.getFirst(), "job " + title);
            return parts;
        }
        var counts = new EnumMap<JobState, Integer>(JobState.class);
        cases.forEach(each -> counts.merge(each.state(), each.count(), Integer::sum));
        line(
                counts.entrySet().stream()
                        .map(count -> count.getValue() + " " + count.getKey())
                        .collect(joining(", ", "array " + title + ": ", "")),
                Tint.BOLD);
        List<Case> largest = cases.stream()
                .sorted(Comparator.comparingInt(each -> -each.count()))
                .limit(MOST_GROUPS)
                .toList();
        for (Case each : cases.stream().filter(largest::contains).toList()) {
            parts.add(new Gap());
            tell(
                    each,
                    Text.count(each.count(), "task") + " ("
                            + screen.clip(each.jobs().toString(), LONGEST_TASK_LIST) + ")");
        }
        if (cases.size() > MOST_GROUPS) {
            parts.add(new Gap());
            line("--json has " + Text.count(cases.size() - MOST_GROUPS, "smaller group") + " more", Tint.DIM);
        }
        return parts;
    }

    private void tell(Case each, String subject) {
        String is = explanation.array() && each.count() > 1 ? " are " : " is ";
        if (each.waiting() != null) {
            String cause = Reasons.cause(each.waiting().reason(), each.jobs().toString(), caller.timeZone());
            line(subject + is + "waiting: " + ofEach(each, cause) + slurmsReason(each.waiting()), Tint.BOLD);
            each.notes().forEach(this::detail);
            waiting(each.waiting(), each.jobs());
        } else if (each.state().isFinal()) {
            ended(each, subject);
        } else {
            running(each, subject + is);
        }
    }

    /** Causes are worded for one job, so for several tasks "it is held" becomes "each is held". */
    private static String ofEach(Case tasks, String cause) {
        return tasks.count() == 1 ? cause : cause.replaceFirst("^it ", "each ").replaceFirst("^its ", "each one's ");
    }

    private void waiting(Explanation.Wait wait, JobRef job) {
        if (!wait.holders().isEmpty()) {
            holders(wait);
        }
        estimates(wait);
        for (Explanation.Change change : wait.changes()) {
            line(
                    change.words() + " it starts " + (isNow(change.start()) ? "" : "at ") + when(change.start())
                            + by(BERTHS_ESTIMATE),
                    Tint.GREEN);
            change.catches().forEach(this::detail);
            parts.add(new Line(
                    true,
                    new Cell(
                            change.command() != null
                                    ? change.command()
                                    : "scontrol cannot change that: `scancel " + Text.shellQuoted(job.toString())
                                            + "`, and submit it again",
                            Tint.CYAN)));
        }
        if (wait.search() == Explanation.Search.CUT_SHORT) {
            line("the queue is too long to try every change to the job", Tint.DIM);
        } else if (wait.search() == Explanation.Search.COMPLETE
                && wait.changes().isEmpty()) {
            line("no change to one or two of its options would start it sooner" + by(BERTHS_ESTIMATE), Tint.PLAIN);
        }
        if (wait.slurm() != null) {
            wait.slurm().unseen().forEach(unseen -> line("berth could not see " + unseen, Tint.DIM));
        }
    }

    private void estimates(Explanation.Wait wait) {
        Explanation.Start slurms = wait.slurm() == null ? null : wait.slurm().start();
        if (slurms != null) {
            line("estimated start: " + when(slurms) + by(SLURMS), Tint.PLAIN);
        }
        if (wait.start() != null) {
            line(
                    "estimated start: " + when(wait.start())
                            + (isNow(wait.start()) ? "" : ", if jobs use all their time") + by(BERTHS_ESTIMATE),
                    Tint.PLAIN);
        } else if (slurms == null) {
            line("estimated start: unknown", Tint.PLAIN);
        }
    }

    /** A reason that berth has no word of its own for already ends with Slurm's. */
    private String slurmsReason(Explanation.Wait wait) {
        return wait.slurm() == null
                ? ""
                : by(
                        wait.reason() instanceof Reason.Reported
                                ? SLURMS
                                : SLURMS + ": " + wait.slurm().reason());
    }

    /** Whose answer a line is. On berth's own queue that goes without saying. */
    private String by(String source) {
        return explanation.source() == Explanation.Source.BERTH ? "" : " [" + source + "]";
    }

    private void holders(Explanation.Wait wait) {
        if (wait.slurm() != null) {
            detail("in its way" + by(BERTHS_ESTIMATE) + ":");
        }
        parts.add(new Holders(
                List.of(
                        Column.left("JOB", holder -> Cell.of(holder.job())),
                        Column.left(
                                "USER",
                                holder -> Cell.of(holder.background() ? "(simulated background)" : holder.user())),
                        Column.left("HOLDS", holder -> Cell.of(holdings(holder))),
                        Column.<Explanation.Holder>left(
                                        explanation.simulated() ? "ON (SIMULATED)" : "ON",
                                        holder -> Cell.of(holder.nodes()))
                                .clippedTo(14),
                        Column.left(
                                "UNTIL",
                                holder -> Cell.of(holder.until() == null ? "no time limit" : moment(holder.until())))),
                wait.holders()));
        if (wait.moreHolders() > 0) {
            detail("and " + Text.count(wait.moreHolders(), "more job"));
        }
    }

    private static String holdings(Explanation.Holder holder) {
        String gpus = holder.gpus() > 0
                ? Text.count(holder.gpus(), "GPU") + ", "
                : holder.shards() > 0 ? Text.count(holder.shards(), "shard") + ", " : "";
        return gpus + Text.count(holder.cpus(), "CPU") + ", " + holder.memory();
    }

    private void running(Case each, String subjectAndVerb) {
        Explanation.Run run = requireNonNull(each.run());
        String state = each.state() == JobState.COMPLETING ? "ending" : "running";
        String since = each.count() > 1
                ? ""
                : " on " + nodes(run.nodes()) + ", after " + Quantities.briefDuration(run.elapsed());
        line(
                "%s%s%s; `berth report %s` shows what it uses"
                        .formatted(
                                subjectAndVerb,
                                state,
                                since,
                                each.count() > 1 ? each.jobs().id() : each.jobs()),
                Tint.PLAIN);
        each.notes().forEach(this::detail);
    }

    private void ended(Case each, String subject) {
        Explanation.Run run = each.run();
        String after = run == null || each.count() > 1
                ? ""
                : " after " + Quantities.briefDuration(run.elapsed()) + " on " + nodes(run.nodes());
        String lead = subject + " " + each.state() + after + ": ";
        for (Explanation.Cause cause : each.causes()) {
            line(
                    lead
                            + ofEach(each, cause.message())
                            + by(cause.source() == Explanation.Source.SLURM ? SLURMS : "berth's reading of its output"),
                    Tint.BOLD);
            cause.details().forEach(this::detail);
            lead = "also: ";
        }
        each.notes().forEach(this::detail);
        if (run != null
                && !each.causes().stream().allMatch(cause -> cause.code().equals(Explanation.Cause.SUCCESS.code()))) {
            postmortem.outputOf(each).ifPresent(output -> output(output, each, run));
        }
    }

    private void output(ErrorOutput output, Case each, Explanation.Run run) {
        String here = caller.folder() + "/";
        String path = Text.shellQuoted(
                output.path().startsWith(here) ? output.path().substring(here.length()) : output.path());
        String file = (each.count() > 1 ? "the error output of " + run.job() : "its error output") + ", " + path + ", ";
        parts.add(new Output(
                file
                        + switch (output.status()) {
                            case READ ->
                                requireNonNull(run.log()).appended()
                                        ? "which earlier runs may have written too, ends:"
                                        : "ends:";
                            case EMPTY -> "is empty";
                            case MISSING -> "is gone, or is not a file that you can read";
                            case OLDER -> "is older than the job, which wrote nothing there";
                            case NEWER ->
                                "has changed since the job ended, so it may be another job's and is not shown";
                        },
                output.tail()));
    }

    /** "now on gpu01 (a100)", or "2030-01-20T12:00:00 (in 2h05m) on gpu01 (a100)". */
    private String when(Explanation.Start start) {
        return (isNow(start) ? "now" : moment(start.time()))
                + (start.nodes().isEmpty() ? "" : " on " + nodes(start.nodes()))
                + (start.gpuTypes().isEmpty() ? "" : " (" + String.join(", ", start.gpuTypes()) + ")");
    }

    private boolean isNow(Explanation.Start start) {
        return !start.time().isAfter(explanation.taken());
    }

    private String moment(Instant time) {
        return Times.date(time, caller.timeZone()) + " (in "
                + Quantities.briefDuration(Duration.between(explanation.taken(), time)) + ")";
    }

    private String nodes(String names) {
        return (explanation.simulated() ? "simulated " : "") + screen.clip(names, LONGEST_TASK_LIST);
    }

    private void detail(String words) {
        parts.add(new Line(true, Cell.of(words)));
    }

    private void line(String words, Tint tint) {
        parts.add(new Line(false, new Cell(words, tint)));
    }
}
