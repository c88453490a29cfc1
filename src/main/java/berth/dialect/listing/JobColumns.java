package berth.dialect.listing;

import static java.util.Objects.requireNonNullElse;

import berth.dialect.JobFacts;
import berth.dialect.OutputStyle;
import berth.dialect.accounting.Associations;
import berth.engine.Snapshot;
import berth.model.Job;
import berth.model.Partition;
import berth.model.Step;
import berth.model.TimeLimit;
import berth.schedule.Priorities;
import berth.slurm.ArrayText;
import berth.slurm.JobText;
import berth.slurm.RequestText;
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
    private static final double HIGHEST_PRIORITY = 0xFFFF_FFFFL;

    private final Columns<Job> columns = new Columns<>();
    private final Snapshot snapshot;
    private final JobFacts facts;
    private final OutputStyle style;

    private JobColumns(Snapshot snapshot, JobFacts facts, OutputStyle style) {
        this.snapshot = snapshot;
        this.facts = facts;
        this.style = style;
    }

    static Columns<Job> of(Snapshot snapshot, JobFacts facts, OutputStyle style) {
        var all = new JobColumns(snapshot, facts, style);
        all.addIdentity();
        all.addStanding();
        all.addTimes();
        RequestColumns.addTo(all.columns, snapshot.site(), style.units());
        return all.columns;
    }

    /** A priority as a fraction of the highest that there can be. */
    static String fraction(long priority) {
        return String.format(Locale.ROOT, "%.14f", Math.floor(priority / HIGHEST_PRIORITY * 1e14) / 1e14);
    }

    private void addIdentity() {
        columns.add("%i JobArrayID", Column.of("JOBID", style.arrays()::id).sortedBy(ArrayText::place));
        columns.add("%A JobID", "JOBID", job -> job.id().number());
        columns.add("%F ArrayJobID", "ARRAY_JOB_ID", job -> job.family().number());
        columns.add(
                "%K ArrayTaskID",
                Column.<Job>of(
                                "ARRAY_TASK_ID",
                                job -> job.array() == null
                                        ? NOT_APPLICABLE
                                        : style.arrays().tasks(job.array()))
                        .sortedBy(job -> ArrayText.place(job).getLast()));
        columns.add("%j Name", "NAME", job -> job.request().name());
        columns.add("%u UserName", "USER", job -> job.origin().user().name());
        columns.add("%U UserID", "UID", job -> job.origin().user().uid());
        columns.add("%g GroupName", "GROUP", job -> job.origin().user().group());
        columns.add("%G GroupID", "GROUP", job -> job.origin().user().gid());
        columns.add("%a Account", "ACCOUNT", job -> orNull(job.demand().account()));
        columns.add("AssocID", "ASSOC_ID", new Associations(snapshot)::idOf);
        columns.add("%q QOS", "QOS", job -> job.demand().qos());
        columns.add("%k Comment", "COMMENT", job -> orNull(job.request().comment()));
        columns.add("%w WCKey", "WCKEY", job -> orNull(job.request().wckey()));
        columns.add("AllocNodes", "ALLOC_NODES", job -> job.origin().host());
        columns.add("AllocSID", "ALLOC_SID", job -> job.origin().session());
        columns.addFixed("Cluster", "CLUSTER", snapshot.site().name());
    }

    private void addStanding() {
        Priorities priorities = snapshot.priorities();
        columns.add("%t StateCompact", "ST", job -> JobText.code(job.state()));
        columns.add("%T State", "STATE", Job::state);
        columns.add("%r Reason", "REASON", this::reason);
        columns.add(
                "%R ReasonList",
                "NODELIST(REASON)", job -> showsReason(job) ? "(" + reason(job) + ")" : JobText.nodeList(job));
        columns.add(
                "%p Priority",
                Column.<Job>of("PRIORITY", job -> fraction(priorities.of(job))).sortedBy(priorities::of));
        columns.add("%Q PriorityLong", "PRIORITY", priorities::of);
        columns.add("%Y SchedNodes", "SCHEDNODES", job -> facts.nodes(job).orElse(NULL));
        columns.add("%y Nice", "NICE", job -> job.request().queueing().nice());
        columns.add(
                "%E Dependency", "DEPENDENCY", job -> facts.dependencies(job).orElse(NULL));
        columns.add("Requeue", "REQUEUE", job -> job.request().requeue() ? 1 : 0);
        columns.add("RestartCnt", "RESTART_COUNT", Job::restarts);
        columns.add(
                "exit_code",
                "EXIT_CODE",
                job -> job.steps().isEmpty() ? 0 : waitStatus(job.steps().getFirst()));
        columns.add(
                "DerivedEC",
                "DERIVED_EC",
                job -> job.steps().stream()
                        .filter(step -> step.number() != Step.BATCH)
                        .mapToInt(JobColumns::waitStatus)
                        .max()
                        .orElse(0));
    }

    private void addTimes() {
        Instant now = snapshot.taken();
        Function<Job, Optional<Instant>> eligible = job -> RequestText.eligible(job, snapshot.reasonFor(job));
        addDate("%V SubmitTime", "SUBMIT_TIME", job -> Optional.of(job.submitted()));
        addDate("EligibleTime", "ELIGIBLE_TIME", eligible);
        addDate("AccrueTime", "ACCRUE_TIME", job -> eligible.apply(job).filter(since -> !since.isAfter(now)));
        addDate("LastSchedEval", "LAST_SCHED_EVAL", job -> JobText.start(job).or(() -> Optional.of(now)));
        addDate("%S StartTime", "START_TIME", facts::start);
        addDate(
                "Deadline",
                "DEADLINE",
                job -> Optional.ofNullable(job.request().queueing().deadline()));
        addDate("PreemptTime", "PREEMPT_TIME", this::preempted);
        columns.add(
                "%e EndTime",
                Column.<Job>of(
                                "END_TIME",
                                job -> style.dates().write(facts.end(job), job.run() == null ? NOT_APPLICABLE : "NONE"))
                        .sortedBy(job -> second(facts.end(job))));
        addDuration("%M TimeUsed", "TIME", job -> Optional.of(job.elapsed(now)));
        addDuration(
                "%l TimeLimit", "TIME_LIMIT", job -> job.demand().timeLimit().duration());
        addDuration(
                "%L TimeLeft",
                "TIME_LEFT",
                job -> job.demand()
                        .timeLimit()
                        .duration()
                        .map(limit -> Duration.ofSeconds(
                                Math.max(0, limit.toSeconds() - job.elapsed(now).toSeconds()))));
        addDuration(
                "MinTime",
                "TIME_MIN",
                job -> Optional.ofNullable(job.request().leastTime())
                        .map(TimeLimit::duration)
                        .orElse(Optional.of(Duration.ZERO)));
        columns.add(
                "PendingTime",
                "PENDING_TIME",
                job -> Duration.between(job.submitted(), JobText.start(job).orElse(now))
                        .toSeconds());
    }

    private void addDate(String keys, String title, Function<Job, Optional<Instant>> date) {
        columns.add(
                keys,
                Column.of(title, date.andThen(it -> style.dates().write(it, NOT_APPLICABLE)))
                        .sortedBy(date.andThen(JobColumns::second)));
    }

    /** An empty duration has no end. */
    private void addDuration(String keys, String title, Function<Job, Optional<Duration>> duration) {
        columns.add(
                keys,
                Column.of(title, duration.andThen(it -> it.map(Times::compact).orElse("UNLIMITED")))
                        .spilling()
                        .sortedBy(duration.andThen(
                                it -> it.map(Duration::toSeconds).orElse(Long.MAX_VALUE))));
    }

    private String reason(Job job) {
        return JobText.reason(job, snapshot.reasonFor(job));
    }

    private Optional<Instant> preempted(Job job) {
        return Optional.ofNullable(job.run())
                .map(Job.Run::eviction)
                .map(eviction -> eviction.minus(snapshot.site()
                        .partition(job.demand().partition())
                        .map(Partition::grace)
                        .orElse(Duration.ZERO)));
    }

    private static boolean showsReason(Job job) {
        return switch (job.state()) {
            case PENDING, FAILED, TIMEOUT, DEADLINE, OUT_OF_MEMORY -> true;
            case RUNNING, COMPLETING, COMPLETED, CANCELLED, NODE_FAIL, PREEMPTED, REQUEUED -> false;
        };
    }

    /** As wait(2) gives it. */
    private static int waitStatus(Step step) {
        return step.outcome() == null
                ? 0
                : (step.outcome().exitCode() << 8) | step.outcome().signal();
    }

    /** An unknown date sorts last. */
    private static long second(Optional<Instant> date) {
        return date.map(Instant::getEpochSecond).orElse(Long.MAX_VALUE);
    }

    static String orNull(@Nullable String text) {
        return requireNonNullElse(text, NULL);
    }
}
