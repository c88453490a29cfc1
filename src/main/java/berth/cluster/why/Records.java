package berth.cluster.why;

import berth.cluster.Answer;
import berth.cluster.Question;
import berth.cluster.Queue;
import berth.cluster.QueueRow;
import berth.cluster.SacctStep;
import berth.cluster.Slurm;
import berth.cluster.Table;
import berth.engine.Layout;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobState;
import berth.model.Node;
import berth.model.Request;
import berth.model.Site;
import berth.slurm.HostList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that Slurm says of some jobs, with their arrays' other tasks and their heterogeneous parts.
 *
 * @param queued those that the controller still knows
 * @param accounted empty if the accounts did not answer; they are not asked about a lone job that has never run
 * @param excluded the nodes that each may not have
 */
record Records(List<QueueRow> queued, Optional<List<Accounted>> accounted, Map<JobId, List<String>> excluded) {
    private static final Table TABLE =
            new Table(QueueRow.FIELDS + QueuedRequest.FIELDS + Queue.FIELDS + "EndTime SchedNodes HetJobID Requeue");

    /** {@code --Format} has this only from 24.05. */
    private static final Table EXCLUSIONS = new Table("JobID ExcNodes");

    static List<Question> questions(String ids) {
        return List.of(
                Question.aboutJobs(QueueRow.question(TABLE, "--jobs=" + ids, "--states=all")),
                Question.aboutJobs(List.of(
                        "squeue", "--all", "--noheader", "--jobs=" + ids, EXCLUSIONS.forSqueueByLetters("Ax"))));
    }

    /** {@code answers} begins with those to {@link #questions}. */
    static Records read(String ids, List<Answer> answers, Slurm slurm) {
        List<QueueRow> queued = Queue.knowsNone(answers.getFirst().reply())
                ? List.of()
                : QueueRow.read(TABLE, answers.getFirst().text());
        var excluded = new HashMap<JobId, List<String>>();
        for (Table.Row row : EXCLUSIONS.read(answers.get(1).ifGiven().orElse(""))) {
            JobId.parse(row.text("JobID"))
                    .filter(_ -> !row.text("ExcNodes").isEmpty())
                    .ifPresent(id -> excluded.put(id, HostList.expand(row.text("ExcNodes"))));
        }
        boolean hasPast = queued.isEmpty()
                || ids.contains(",")
                || queued.stream()
                        .anyMatch(row -> row.state().isFinal()
                                || row.count("RestartCnt") > 0
                                || row.tasks().isPresent());
        return new Records(
                queued,
                hasPast ? slurm.look(Accounted.question(ids)).ifGiven().map(Accounted::read) : Optional.of(List.of()),
                excluded);
    }

    /** The runs that are over, and that the controller has forgotten. */
    List<Accounted> forgotten() {
        Map<JobId, Integer> restarts =
                queued.stream().collect(Collectors.toMap(QueueRow::id, row -> row.count("RestartCnt"), Math::max));
        return accounted.orElse(List.of()).stream()
                .filter(run ->
                        run.state().isFinal() && run.restarts() < restarts.getOrDefault(run.id(), Integer.MAX_VALUE))
                .toList();
    }

    /** {@code recover} adds to a forgotten job's request. It is called once for an array, and not if a task is queued. */
    List<Job> jobs(Layout layout, BiFunction<Accounted, Request, Request> recover) {
        var maker = new JobMaker(layout);
        Site site = layout.site();
        Map<String, Node> nodes = site.nodes().stream().collect(Collectors.toMap(Node::name, node -> node));
        var steps = new HashMap<JobId, List<SacctStep>>();
        accounted.orElse(List.of()).forEach(run -> steps.put(run.id(), run.job().steps()));
        var requests = new HashMap<JobId, Request>();
        var jobs = new ArrayList<Job>();
        for (QueueRow row : queued) {
            Job job = inFull(row, maker);
            requests.putIfAbsent(job.family(), job.request());
            if (row.state().isFinal()) {
                jobs.add(RunEnd.of(row, layout.taken())
                        .of(job, steps.getOrDefault(row.id(), List.of()), nodes, site.killWait()));
            } else if (row.state().holdsResources() && row.value("NodeList").isPresent()) {
                jobs.add(JobMaker.started(
                                job,
                                Holding.of(row, job).alone(nodes),
                                row.row().time("StartTime").orElse(layout.taken()))
                        .withState(row.state()));
            } else {
                jobs.add(job);
            }
        }
        for (Accounted run : forgotten()) {
            Request own = maker.inQos(run.request(), run.row().text("QOS"));
            Request shared = requests.computeIfAbsent(run.family(), _ -> recover.apply(run, own));
            Request request = own.with()
                    .kind(shared.kind())
                    .streams(shared.streams())
                    .resources(shared.resources())
                    .build();
            Job job = maker.waiting(
                    run.id(),
                    run.array().orElse(null),
                    run.row().text("User"),
                    request,
                    run.row().time("Submit").orElse(layout.taken()));
            jobs.add(run.finish(layout.taken())
                    .of(job.withRestarts(run.restarts()), run.job().steps(), nodes, site.killWait()));
        }
        return jobs;
    }

    private Job inFull(QueueRow row, JobMaker maker) {
        Job job = maker.waiting(row);
        String errors = Queue.errorPattern(row);
        Request request = job.request()
                .with()
                .kind(Queue.isBatch(row) ? Request.Kind.SBATCH : Request.Kind.SRUN)
                .folder(row.row().text("WorkDir"))
                .streams(new Request.Streams("/dev/null", errors, errors, false))
                .requeue(row.count("Requeue") > 0)
                .placement(job.request()
                        .placement()
                        .withExcluded(
                                row.state() != JobState.PENDING
                                        ? List.of()
                                        : Stream.concat(
                                                        excluded.getOrDefault(row.id(), List.of()).stream(),
                                                        maker
                                                                .lookAlikes(job.demand()
                                                                        .resources()
                                                                        .gpuType())
                                                                .stream())
                                                .toList()))
                .build();
        return maker.waiting(job.id(), job.array(), job.origin().user().name(), request, job.submitted())
                .withRestarts(row.count("RestartCnt"));
    }
}
