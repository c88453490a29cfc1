package berth.cluster.why;

import static java.util.Objects.requireNonNull;

import berth.advice.why.Explainer;
import berth.advice.why.Prerequisites;
import berth.cluster.Question;
import berth.cluster.Queue;
import berth.cluster.QueueRow;
import berth.cluster.Slurm;
import berth.cluster.layout.ClusterReader;
import berth.engine.Explanation;
import berth.engine.Host;
import berth.engine.Layout;
import berth.engine.Snapshot;
import berth.model.Caller;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Ledger;
import berth.model.Problem;
import berth.model.Reason;
import berth.model.Site;
import berth.model.Text;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Explains one job or array. It reads the whole queue only if that waits. */
public record Inquiry(Slurm slurm, Host host, Caller caller) {
    /** Of what the service spends on forecasts. A command's JVM is slower, and it shares a login node. */
    private static final double EFFORT = 0.15;

    public Explanation explain(Explanation.Query query) {
        JobRef named = query.job() != null ? query.job() : LatestJob.find(slurm);
        Records records = records(named.id().toString());
        Layout layout = new ClusterReader(slurm).read();
        List<Job> own = records.jobs(
                layout,
                (run, request) -> new SubmitLine(run.row().text("SubmitLine"), host, caller)
                        .complete(request, run.array().isPresent()));
        if (own.stream().noneMatch(named::matches)) {
            throw unknown(named, records);
        }
        List<QueueRow> waiting = waiting(named, own, records);
        Optional<Scene> scene =
                waiting.stream().findFirst().map(first -> Scene.around(first, records.queued(), layout, slurm));

        // A job may be in more than one of these lists. Its earlier runs are kept apart from its present one.
        var jobs = new TreeMap<Job, Job>(Comparator.comparing(Job::id)
                .thenComparingInt(job -> job.state().isFinal() ? job.restarts() : Integer.MAX_VALUE));
        Stream.of(failedPrerequisites(own, layout), own, scene.map(Scene::jobs).orElse(List.of()))
                .flatMap(List::stream)
                .forEach(job -> jobs.merge(job, job, Inquiry::seated));
        var reasons = new HashMap<JobId, Reason>();
        Map<JobId, Job> pending = own.stream()
                .filter(job -> job.state() == JobState.PENDING)
                .collect(Collectors.toMap(Job::id, job -> job, (one, _) -> one));
        waiting.forEach(row ->
                reasons.put(row.id(), ReasonTranslation.of(row, requireNonNull(pending.get(row.id())), layout.site())));

        var snapshot = new Snapshot(
                Instant.now(),
                inOrderOfIds(layout.site(), named),
                List.copyOf(jobs.values()),
                reasons,
                layout.upkeep(),
                Ledger.EMPTY);
        double effort = scene.filter(Scene::playable).isPresent() ? EFFORT : 0;
        Explanation explained = new Explainer(snapshot, _ -> List.of(), ZoneId.of(query.zone()), effort).explain(named);
        return new Attribution(records, own, layout, scene).apply(explained);
    }

    /** The cluster's settings are asked for in the same round. */
    private Records records(String ids) {
        List<Question> questions = Stream.concat(Records.questions(ids).stream(), ClusterReader.QUESTIONS.stream())
                .toList();
        return Records.read(ids, slurm.look(questions), slurm);
    }

    private static List<QueueRow> waiting(JobRef named, List<Job> own, Records records) {
        Set<JobId> ids = own.stream()
                .filter(job -> job.state() == JobState.PENDING && named.matches(job))
                .map(Job::id)
                .collect(Collectors.toSet());
        return records.queued().stream().filter(row -> ids.contains(row.id())).toList();
    }

    /** The scene knows better where a job runs, and less of what it asked for. */
    private static Job seated(Job known, Job inScene) {
        return known.state().holdsResources() && inScene.run() != null ? known.withRun(inScene.run()) : known;
    }

    private List<Job> failedPrerequisites(List<Job> own, Layout layout) {
        String ids = Prerequisites.failed(own).map(JobId::toString).collect(Collectors.joining(","));
        return ids.isEmpty()
                ? List.of()
                : records(ids).jobs(layout, (_, request) -> request).stream()
                        .filter(job -> job.state().isFinal())
                        .toList();
    }

    /** See {@link Scene} for how Slurm's own order is kept. */
    private static Site inOrderOfIds(Site site, JobRef named) {
        return site.withPolicy(site.policy().withWeights(null).withFirstJobId(named.id()));
    }

    private static Problem unknown(JobRef named, Records records) {
        if (records.accounted().isEmpty()) {
            return new Problem("Slurm knows no job " + named + " that you may see; " + Queue.FORGETS);
        }
        return records.accounted().get().stream()
                .filter(run -> run.id().equals(named.id()) && named.tasks() == null)
                .findFirst()
                .map(run -> new Problem(
                        "the accounts have job %s as %s, but the controller does not show it to you: it is hidden, or its end was never recorded"
                                .formatted(named, Text.printable(run.row().text("State")))))
                .orElseGet(() -> new Problem(
                        "there is no job " + named + " on this target that you may see; `berth sacct` lists today's"));
    }
}
