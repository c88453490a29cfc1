package berth.cluster.history;

import static java.util.Objects.requireNonNullElse;

import berth.cluster.Answer;
import berth.cluster.Question;
import berth.cluster.Queue;
import berth.cluster.QueueRow;
import berth.cluster.SacctJob;
import berth.cluster.Slurm;
import berth.cluster.Table;
import berth.cluster.Values;
import berth.cluster.why.SubmitLine;
import berth.engine.Host;
import berth.engine.JobPage;
import berth.engine.JobQuery;
import berth.engine.JobStatus;
import berth.engine.Overview;
import berth.model.Caller;
import berth.model.Indices;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Memory;
import berth.model.Request;
import berth.model.TimeLimit;
import berth.slurm.FilePattern;
import berth.slurm.HostList;
import berth.slurm.JobRefs;
import berth.slurm.Tres;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Answers a {@link JobQuery} from the queue and the accounts. Slurm is asked the same few questions whatever the filter,
 * order and page, so that a user who browses costs it no more than one who looks.
 */
public record JobLists(Slurm slurm, Host host, Caller caller) {
    private static final int DAYS_OF_HISTORY = 30;
    private static final Table QUEUED = new Table(QueueRow.FIELDS + Queue.FIELDS + "Account");
    private static final String ACCOUNTED = """
            JobID JobIDRaw State ExitCode Submit Start Elapsed Timelimit NodeList AllocTRES ReqTRES User Partition
            Account JobName WorkDir""";

    public JobPage answer(JobQuery query) {
        Answer queue = slurm.look(Question.aboutLoad(QueueRow.question(QUEUED, filters(query))));
        boolean none = Queue.knowsNone(queue.reply()) || queue.reply().errors().contains("Invalid user");
        var jobs = new LinkedHashMap<JobId, JobPage.Entry>();
        QueueRow.read(QUEUED, none ? "" : queue.text()).forEach(row -> jobs.put(row.id(), queued(row, queue.taken())));
        var notes = new ArrayList<String>();
        JobRef job = query.job();
        if (job != null
                && (jobs.isEmpty()
                        || jobs.values().stream().anyMatch(each -> each.ref().tasks() != null))) {
            forgotten(job).forEach(entry -> jobs.putIfAbsent(entry.id(), entry));
        } else if (job == null
                && Stream.of(JobState.values()).filter(JobState::isFinal).anyMatch(query::takes)) {
            history(query, notes::add).forEach(entry -> jobs.putIfAbsent(entry.id(), entry));
        }
        return query.pageOf(queue.taken(), jobs.values().stream(), notes);
    }

    private static String[] filters(JobQuery query) {
        if (query.job() != null) {
            return new String[] {"--states=all", "--jobs=" + query.job().id()};
        }
        if (query.user() != null) {
            return new String[] {"--states=all", "--user=" + query.user()};
        }
        boolean holding = !query.states().isEmpty() && query.states().stream().allMatch(JobState::holdsResources);
        return new String[] {holding ? "--states=RUNNING,COMPLETING" : "--states=all"};
    }

    /** The controller has the last minutes, so the accounts can be asked seldom. Everyone's would be too much to ask. */
    private List<JobPage.Entry> history(JobQuery query, Consumer<String> notes) {
        var table = new Table(ACCOUNTED);
        String user = requireNonNullElse(query.user(), host.user().name());
        Answer answer = slurm.look(Question.aboutHistory(
                table.sacct("--allocations", "--user=" + user, "--starttime=now-" + DAYS_OF_HISTORY + "days")));
        notes.accept(
                answer.ifGiven().isEmpty()
                        ? "jobs that ended more than some minutes ago are missing; sacct said: "
                                + answer.reply().complaint()
                        : "ended jobs are listed for the last " + DAYS_OF_HISTORY + " days"
                                + (query.user() == null ? "; other users' only for some minutes" : ""));
        return ended(table, answer).map(JobLists::accounted).toList();
    }

    private List<JobPage.Entry> forgotten(JobRef job) {
        var table = new Table(ACCOUNTED + " SubmitLine");
        var streams = new HashMap<Boolean, Optional<Request.Streams>>();
        return ended(table, slurm.look(Question.aboutLoad(table.sacct("--allocations", "--jobs=" + job.id()))))
                .map(ended -> {
                    JobPage.Entry entry = accounted(ended);
                    return streams.computeIfAbsent(
                                    entry.ref().tasks() != null, array -> streams(ended.row(), entry, array))
                            .map(patterns -> withOutput(entry, patterns))
                            .orElse(entry);
                })
                .toList();
    }

    private Optional<Request.Streams> streams(Table.Row row, JobPage.Entry job, boolean array) {
        return Optional.ofNullable(new SubmitLine(row.text("SubmitLine"), host, caller)
                .complete(Request.of(Request.Kind.SBATCH, job.name(), job.folder()), array)
                .streams());
    }

    private static JobPage.Entry withOutput(JobPage.Entry job, Request.Streams patterns) {
        JobStatus.Grant grant = job.status().grant();
        if (grant == null || job.started() == null) {
            return job;
        }
        Indices tasks = job.ref().tasks();
        var fields = new FilePattern.Fields(
                job.folder(),
                job.name(),
                job.user(),
                job.id().toString(),
                job.ref().id().toString(),
                tasks == null ? null : tasks.first(),
                HostList.expand(grant.nodes()).getFirst());
        return job.withStatus(job.status()
                .withOutput(new JobStatus.Output(
                        FilePattern.expand(patterns.output(), fields),
                        FilePattern.expand(patterns.error(), fields),
                        job.started())));
    }

    /** What has not ended is for the controller to tell. */
    private static Stream<SacctJob> ended(Table table, Answer answer) {
        return SacctJob.read(table, answer.ifGiven().orElse("")).stream()
                .filter(job ->
                        job.row().number("JobIDRaw").isPresent() && job.state().isFinal());
    }

    private static JobPage.Entry queued(QueueRow job, Instant now) {
        Table.Row row = job.row();
        JobStatus status = Queue.status(job);
        return new JobPage.Entry(
                job.id(),
                job.ref(),
                status,
                job.state() == JobState.PENDING && job.priority() == 0,
                row.text("Name"),
                row.text("UserName"),
                job.value("Account").orElse(null),
                row.text("Partition"),
                row.text("WorkDir"),
                row.time("SubmitTime").orElse(now),
                row.time("StartTime").filter(_ -> status.grant() != null).orElse(null),
                Queue.end(job).elapsed(),
                job.limit(),
                job.resources());
    }

    private static JobPage.Entry accounted(SacctJob job) {
        Table.Row row = job.row();
        var id = new JobId(row.number("JobIDRaw").orElseThrow());
        JobStatus.Grant grant = job.grant();
        JobStatus.End end = Values.end(job.exit(), job.elapsed(), row.text("Timelimit"));
        Tres size = Values.tres(row.text(grant == null ? "ReqTRES" : "AllocTRES"));
        return new JobPage.Entry(
                id,
                JobRefs.parse(row.text("JobID")).orElse(JobRef.of(id)),
                new JobStatus(row.text("JobID"), job.state(), 0, null, null, grant, null, end),
                false,
                row.text("JobName"),
                row.text("User"),
                job.account(),
                row.text("Partition"),
                row.text("WorkDir"),
                row.time("Submit").orElse(Instant.EPOCH),
                row.time("Start").filter(_ -> grant != null).orElse(null),
                end.elapsed(),
                requireNonNullElse(end.limit(), TimeLimit.UNLIMITED),
                new Overview.Size(
                        size.cpus(),
                        size.memory().equals(Memory.NONE) ? null : size.memory(),
                        size.gpus(),
                        grant == null ? 0 : grant.shards()));
    }
}
