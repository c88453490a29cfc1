package berth.dialect.listing;

import static java.util.Objects.requireNonNullElse;

import berth.model.ArrayPart;
import berth.model.Job;
import berth.model.Step;
import berth.model.TimeLimit;
import berth.slurm.ArrayText;
import berth.slurm.JobText;
import berth.slurm.Times;
import berth.slurm.table.Column;
import berth.slurm.table.Columns;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The columns that squeue can show of a job: whose it is and how it stands, and then {@link RequestColumns}. */
final class JobColumns {
    static final String NULL = "(null)";
    static final String NOT_APPLICABLE = "N/A";

    static final Columns<QueueRow> ALL = new JobColumns().columns;

    private static final double HIGHEST_PRIORITY = 0xFFFF_FFFFL;

    private final Columns<QueueRow> columns = new Columns<>();

    private JobColumns() {
        addIdentity();
        addStanding();
        addTimes();
        RequestColumns.addTo(columns);
    }

    /** A priority as a fraction of the highest that there can be. */
    static String fraction(long priority) {
        return String.format(Locale.ROOT, "%.14f", Math.floor(priority / HIGHEST_PRIORITY * 1e14) / 1e14);
    }

    static String orNull(@Nullable String text) {
        return requireNonNullElse(text, NULL);
    }

    private void addIdentity() {
        columns.add(
                "%i JobArrayID",
                Column.<QueueRow>of("JOBID", row -> row.style().arrays().id(row.job()))
                        .sortedBy(row -> ArrayText.place(row.job())));
        add("%A JobID", "JOBID", job -> job.id().number());
        add("%F ArrayJobID", "ARRAY_JOB_ID", job -> job.family().number());
        columns.add(
                "%K ArrayTaskID",
                Column.of("ARRAY_TASK_ID", JobColumns::tasks)
                        .sortedBy(row -> ArrayText.place(row.job()).getLast()));
        add("%j Name", "NAME", job -> job.request().name());
        add("%u UserName", "USER", job -> job.origin().user().name());
        add("%U UserID", "UID", job -> job.origin().user().uid());
        add("%g GroupName", "GROUP", job -> job.origin().user().group());
        add("%G GroupID", "GROUP", job -> job.origin().user().gid());
        add("%a Account", "ACCOUNT", job -> orNull(job.demand().account()));
        columns.add("AssocID", "ASSOC_ID", row -> row.facts().associationId(row.job()));
        add("%q QOS", "QOS", job -> job.demand().qos());
        add("%k Comment", "COMMENT", job -> orNull(job.request().comment()));
        add("%w WCKey", "WCKEY", job -> orNull(job.request().wckey()));
        add("AllocNodes", "ALLOC_NODES", job -> job.origin().host());
        add("AllocSID", "ALLOC_SID", job -> job.origin().session());
        columns.add("Cluster", "CLUSTER", row -> row.site().name());
    }

    private void addStanding() {
        Function<QueueRow, Long> priority = row -> row.facts().priority(row.job());
        add("%t StateCompact", "ST", job -> JobText.code(job.state()));
        add("%T State", "STATE", Job::state);
        columns.add("%r Reason", "REASON", row -> row.facts().reason(row.job()));
        columns.add("%R ReasonList", "NODELIST(REASON)", JobColumns::nodesOrReason);
        columns.add(
                "%p Priority",
                Column.of("PRIORITY", priority.andThen(JobColumns::fraction)).sortedBy(priority));
        columns.add("%Q PriorityLong", "PRIORITY", priority);
        columns.add(
                "%Y SchedNodes",
                "SCHEDNODES", row -> row.facts().nodes(row.job()).orElse(NULL));
        add("%y Nice", "NICE", job -> job.request().queueing().nice());
        columns.add(
                "%E Dependency",
                "DEPENDENCY", row -> row.facts().dependencies(row.job()).orElse(NULL));
        add("Requeue", "REQUEUE", job -> job.request().requeue() ? 1 : 0);
        add("RestartCnt", "RESTART_COUNT", Job::restarts);
        add(
                "exit_code",
                "EXIT_CODE",
                job -> job.steps().isEmpty() ? 0 : waitStatus(job.steps().getFirst()));
        add(
                "DerivedEC",
                "DERIVED_EC",
                job -> job.steps().stream()
                        .filter(step -> step.number() != Step.BATCH)
                        .mapToInt(JobColumns::waitStatus)
                        .max()
                        .orElse(0));
    }

    private void addTimes() {
        Function<QueueRow, Optional<Instant>> eligible = row -> row.facts().eligible(row.job());
        Function<QueueRow, Optional<Instant>> end = row -> row.facts().end(row.job());
        addDate("%V SubmitTime", "SUBMIT_TIME", row -> Optional.of(row.job().submitted()));
        addDate("EligibleTime", "ELIGIBLE_TIME", eligible);
        addDate("AccrueTime", "ACCRUE_TIME", row -> eligible.apply(row).filter(since -> !since.isAfter(row.now())));
        addDate("LastSchedEval", "LAST_SCHED_EVAL", row -> Optional.of(startOrNow(row)));
        addDate("%S StartTime", "START_TIME", row -> row.facts().start(row.job()));
        addDate(
                "Deadline",
                "DEADLINE",
                row -> Optional.ofNullable(row.job().request().queueing().deadline()));
        addDate("PreemptTime", "PREEMPT_TIME", row -> JobText.preempted(row.job(), row.site()));
        columns.add(
                "%e EndTime",
                Column.<QueueRow>of(
                                "END_TIME",
                                row -> row.style()
                                        .dates()
                                        .write(end.apply(row), row.job().run() == null ? NOT_APPLICABLE : "NONE"))
                        .sortedBy(end.andThen(JobColumns::second)));
        addDuration("%M TimeUsed", "TIME", row -> Optional.of(row.job().elapsed(row.now())));
        addDuration(
                "%l TimeLimit",
                "TIME_LIMIT", row -> row.job().demand().timeLimit().duration());
        addDuration("%L TimeLeft", "TIME_LEFT", JobColumns::timeLeft);
        addDuration(
                "MinTime",
                "TIME_MIN",
                row -> Optional.ofNullable(row.job().request().leastTime())
                        .map(TimeLimit::duration)
                        .orElse(Optional.of(Duration.ZERO)));
        columns.add(
                "PendingTime",
                "PENDING_TIME",
                row -> Duration.between(row.job().submitted(), startOrNow(row)).toSeconds());
    }

    private void add(String keys, String title, Function<Job, ?> value) {
        columns.add(keys, title, row -> value.apply(row.job()));
    }

    private void addDate(String keys, String title, Function<QueueRow, Optional<Instant>> date) {
        columns.add(
                keys,
                Column.<QueueRow>of(title, row -> row.style().dates().write(date.apply(row), NOT_APPLICABLE))
                        .sortedBy(date.andThen(JobColumns::second)));
    }

    /** An empty duration has no end. */
    private void addDuration(String keys, String title, Function<QueueRow, Optional<Duration>> duration) {
        columns.add(
                keys,
                Column.of(title, duration.andThen(it -> it.map(Times::compact).orElse("UNLIMITED")))
                        .spilling()
                        .sortedBy(duration.andThen(
                                it -> it.map(Duration::toSeconds).orElse(Long.MAX_VALUE))));
    }

    private static String tasks(QueueRow row) {
        ArrayPart array = row.job().array();
        return array == null ? NOT_APPLICABLE : row.style().arrays().tasks(array);
    }

    private static String nodesOrReason(QueueRow row) {
        return switch (row.job().state()) {
            case PENDING, FAILED, TIMEOUT, DEADLINE, OUT_OF_MEMORY ->
                "(" + row.facts().reason(row.job()) + ")";
            case RUNNING, COMPLETING, COMPLETED, CANCELLED, NODE_FAIL, PREEMPTED, REQUEUED ->
                JobText.nodeList(row.job());
        };
    }

    private static Instant startOrNow(QueueRow row) {
        return JobText.start(row.job()).orElse(row.now());
    }

    private static Optional<Duration> timeLeft(QueueRow row) {
        long used = row.job().elapsed(row.now()).toSeconds();
        return row.job()
                .demand()
                .timeLimit()
                .duration()
                .map(limit -> Duration.ofSeconds(Math.max(0, limit.toSeconds() - used)));
    }

    private static int waitStatus(Step step) {
        return step.outcome() == null ? 0 : JobText.waitStatus(step.outcome());
    }

    /** An unknown date sorts last. */
    private static long second(Optional<Instant> date) {
        return date.map(Instant::getEpochSecond).orElse(Long.MAX_VALUE);
    }
}
