package berth.dialect;

import static java.util.Objects.requireNonNullElse;

import berth.engine.Snapshot;
import berth.model.Job;
import berth.model.Memory;
import berth.model.Partition;
import berth.model.PathNames;
import berth.model.Placement;
import berth.model.Request;
import berth.model.Resources;
import berth.model.Step;
import berth.model.TimeLimit;
import berth.schedule.Priorities;
import berth.slurm.ArrayText;
import berth.slurm.Column;
import berth.slurm.Columns;
import berth.slurm.HostList;
import berth.slurm.JobText;
import berth.slurm.RequestText;
import berth.slurm.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The columns that squeue can show of a job. */
final class JobColumns {
    private static final String NULL = "(null)";
    private static final String NOT_APPLICABLE = "N/A";
    private static final double HIGHEST_PRIORITY = 0xFFFF_FFFFL;

    private final Columns<Job> columns = new Columns<>();
    private final Snapshot snapshot;
    private final Outlook outlook;
    private final Style style;

    private JobColumns(Snapshot snapshot, Outlook outlook, Style style) {
        this.snapshot = snapshot;
        this.outlook = outlook;
        this.style = style;
    }

    static Columns<Job> of(Snapshot snapshot, Outlook outlook, Style style) {
        var all = new JobColumns(snapshot, outlook, style);
        all.addIdentity();
        all.addStanding();
        all.addTimes();
        all.addResources();
        all.addPlacement();
        all.addProgram();
        all.addUnused();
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
        columns.add("AssocID", "ASSOC_ID", job -> Associations.idOf(job, snapshot.site()));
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
        columns.add("%y Nice", "NICE", job -> job.request().queueing().nice());
        columns.add(
                "%E Dependency", "DEPENDENCY", job -> outlook.dependencies(job).orElse(NULL));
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
        addDate("%S StartTime", "START_TIME", outlook::start);
        addDate(
                "Deadline",
                "DEADLINE",
                job -> Optional.ofNullable(job.request().queueing().deadline()));
        addDate("PreemptTime", "PREEMPT_TIME", this::preempted);
        columns.add(
                "%e EndTime",
                Column.<Job>of(
                                "END_TIME",
                                job -> style.dates()
                                        .write(outlook.end(job), job.run() == null ? NOT_APPLICABLE : "NONE"))
                        .sortedBy(job -> second(outlook.end(job))));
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

    private void addResources() {
        columns.add("%C NumCPUs", "CPUS", JobText::cpuCount);
        columns.add("MaxCPUs", "MAX_CPUS", JobText::cpuCount);
        columns.add("%c MinCpus", "MIN_CPUS", RequestText::leastCpusPerNode);
        columns.add("%D NumNodes", "NODES", JobText::nodeCount);
        columns.add("MaxNodes", "MAX_NODES", RequestText::mostNodes);
        columns.add("NumTasks", "TASKS", RequestText::tasks);
        columns.add(
                "cpus-per-task",
                "CPUS_PER_TASK",
                job -> job.demand().resources().cpusForEachTask());
        columns.add(
                "NTPerNode",
                "NTASKS_PER_NODE",
                job -> requireNonNullElse(job.demand().resources().tasksPerNode(), 0));
        columns.add("%h OverSubscribe", "OVER_SUBSCRIBE", RequestText::overSubscribe);
        addSize("%m MinMemory", "MIN_MEMORY", JobText::minMemory);
        addSize(
                "%d MinTmpDisk",
                "MIN_TMP_DISK",
                job -> requireNonNullElse(job.request().placement().scratch(), Memory.NONE));
        columns.add(
                "tres-alloc tres",
                "TRES_ALLOC",
                job -> RequestText.tres(job, snapshot.site()).inQueue());
        addGres("%b tres-per-node gres", "TRES_PER_NODE", RequestText::perNode);
        addGres("tres-per-job", "TRES_PER_JOB", RequestText::perJob);
        addGres("tres-per-task", "TRES_PER_TASK", RequestText::perTask);
        addGres("cpus-per-tres", "CPUS_PER_TRES", RequestText::cpusPerGpu);
        addGres("mem-per-tres", "MEM_PER_TRES", RequestText::memoryPerGpu);
    }

    private void addPlacement() {
        Function<Job, Placement> placement = job -> job.request().placement();
        columns.add(
                "%P Partition",
                "PARTITION",
                job -> job.demands().size() == 1 ? job.demand().partition() : String.join(",", job.partitions()));
        columns.add("%N NodeList", "NODELIST", JobText::nodeList);
        columns.add("%Y SchedNodes", "SCHEDNODES", job -> outlook.nodes(job).orElse(NULL));
        columns.add(
                "%B BatchHost",
                "EXEC_HOST",
                job -> job.allocation()
                        .map(held -> job.request().batch()
                                ? held.first().node()
                                : job.origin().host())
                        .orElse("n/a"));
        columns.add("%n ReqNodes", "REQ_NODES", placement.andThen(it -> HostList.fold(it.required())));
        columns.add("%x ExcNodes", "EXC_NODES", placement.andThen(it -> HostList.fold(it.excluded())));
        columns.add("%f Feature", "FEATURES", job -> RequestText.features(job).orElse(NULL));
        columns.add("%v Reservation", "RESERVATION", placement.andThen(it -> orNull(it.reservation())));
        columns.add("%z SCT", "S:C:T", placement.andThen(RequestText::shape));
        columns.add("%H Sockets", "SOCKETS_PER_NODE", placement.andThen(it -> RequestText.orAny(it.sockets())));
        columns.add("%I Cores", "CORES_PER_SOCKET", placement.andThen(it -> RequestText.orAny(it.coresPerSocket())));
        columns.add("%J Threads", "THREADS_PER_CORE", placement.andThen(it -> RequestText.orAny(it.threadsPerCore())));
    }

    private void addProgram() {
        columns.add("%o Command", "COMMAND", job -> orNull(job.request().command()));
        columns.add("%Z WorkDir", "WORK_DIR", job -> job.request().folder());
        columns.add("BatchFlag", "BATCH_FLAG", job -> job.request().batch() ? 1 : 0);
        columns.add("StdIn", "STDIN", job -> file(job, Request.Streams::input).orElse(NULL));
        columns.add(
                "StdOut", "STDOUT", job -> file(job, Request.Streams::output).orElse(NOT_APPLICABLE));
        columns.add("StdErr", "STDERR", job -> file(job, Request.Streams::error).orElse(NOT_APPLICABLE));
    }

    private void addUnused() {
        addUnused(
                NULL,
                "admin_comment=ADMIN_COMMENT",
                "system_comment=SYSTEM_COMMENT",
                "BurstBuffer=BURST_BUFFER",
                "BurstBufferState=BURST_BUFFER_STATE",
                "ClusterFeature=CLUSTER_FEATURES",
                "Container=CONTAINER",
                "%W Licenses=LICENSES",
                "MCSLabel=MCSLABEL",
                "Network=NETWORK",
                "Prefer=PREFER");
        addUnused(
                NOT_APPLICABLE,
                "%X CoreSpec=CORE_SPEC",
                "HetJobID=HET_JOB_ID",
                "HetJobIDSet=HET_JOB_ID_SET",
                "HetJobOffset=HET_JOB_OFFSET",
                "NTPerCore=NTASKS_PER_CORE",
                "NTPerSocket=NTASKS_PER_SOCKET",
                "ResizeTime=RESIZE_TIME",
                "tres-bind=TRES_BIND",
                "tres-freq=TRES_FREQ",
                "tres-per-socket=TRES_PER_SOCKET");
        addUnused(
                "0",
                "BoardsPerNode=BOARDS_PER_NODE",
                "%O Contiguous=CONTIGUOUS",
                "NTPerBoard=NTASKS_PER_BOARD",
                "Reboot=REBOOT",
                "ReqSwitch=REQ_SWITCH",
                "SPerBoard=SOCKETS_PER_BOARD");
        // The last title is misspelt as Slurm misspells it.
        addUnused(
                "NA",
                "Origin=ORIGIN",
                "OriginRaw=ORIGIN_RAW",
                "SiblingsActive=ACTIVE_SIBLINGS",
                "SiblingsActiveRaw=ACTIVE_SIBLINGS_RAW",
                "SiblingsViable=VIABLE_SIBLINGS",
                "SiblingsViableRaw=VIALBLE_SIBLINGS_RAW");
        addUnused("0:00", "DelayBoot=DELAY_BOOT", "Wait4Switch=WAIT4SWITCH");
        addUnused("NotSet", "Profile=PROFILE");
        addUnused("", "%s SelectJobInfo=");
    }

    /** Each field is its keys and its title, with "=" between them. */
    private void addUnused(String shown, String... fields) {
        for (String field : fields) {
            int equals = field.indexOf('=');
            columns.addFixed(field.substring(0, equals), field.substring(equals + 1), shown);
        }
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

    private void addSize(String keys, String title, Function<Job, Memory> size) {
        columns.add(
                keys, Column.of(title, size.andThen(style.units()::memory)).sortedBy(size.andThen(Memory::mebibytes)));
    }

    private void addGres(String keys, String title, Function<Resources, Optional<String>> gres) {
        columns.add(keys, title, job -> gres.apply(job.request().resources()).orElse(NOT_APPLICABLE));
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

    /** Slurm fills in the default name, and leaves the user's own patterns as they are. */
    private static Optional<String> file(Job job, Function<Request.Streams, String> stream) {
        return Optional.ofNullable(job.request().streams())
                .map(stream)
                .map(pattern -> pattern.equals("slurm-%j.out")
                        ? pattern.replace("%j", job.id().toString())
                        : pattern)
                .map(pattern -> PathNames.resolve(job.request().folder(), pattern));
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

    private static String orNull(@Nullable String text) {
        return requireNonNullElse(text, NULL);
    }
}
