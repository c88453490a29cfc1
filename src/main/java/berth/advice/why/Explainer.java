package berth.advice.why;

import static java.util.Objects.requireNonNull;

import berth.engine.Explanation;
import berth.engine.Explanation.Case;
import berth.engine.Snapshot;
import berth.model.Backdrop;
import berth.model.Indices;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Outcome;
import berth.model.Problem;
import berth.model.Reason;
import berth.model.Request;
import berth.slurm.Times;
import berth.usage.JobUse;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Explains a job or an array from a snapshot. It opens no file. */
public final class Explainer {
    /** Of an array's tasks that went wrong, only so many have their output read. */
    private static final int MOST_LOOKED_INTO = 200;

    /** So many of the tasks that completed have their memory compared with their grant. */
    private static final int MOST_COMPLETED_MEASURED = 1000;

    /** Each part of an array that waits in its own way costs a search. */
    private static final int MOST_WAITS_SEARCHED = 3;

    private final Snapshot snapshot;
    private final Function<JobRef, List<JobUse>> uses;
    private final ZoneId zone;
    private final double effort;

    /**
     * The snapshot has the jobs to explain, with their earlier runs. If any of them waits, it also has all that wait or
     * run, and the ended jobs that it depends on. {@code uses} gives what ended jobs were measured to use.
     */
    public Explainer(Snapshot snapshot, Function<JobRef, List<JobUse>> uses, ZoneId zone) {
        this(snapshot, uses, zone, 1);
    }

    /** {@code effort} is the part of the usual work that its forecasts may take. */
    public Explainer(Snapshot snapshot, Function<JobRef, List<JobUse>> uses, ZoneId zone, double effort) {
        this.effort = effort;
        this.snapshot = snapshot;
        this.uses = uses;
        this.zone = zone;
    }

    public Explanation explain(JobRef named) {
        var latest = new LinkedHashMap<JobId, Job>();
        snapshot.jobs().stream()
                .filter(named::matches)
                .forEach(job ->
                        latest.merge(job.id(), job, (one, other) -> one.restarts() > other.restarts() ? one : other));
        if (latest.isEmpty()) {
            throw new Problem("there is no job " + named + " on this target; `berth sacct` lists today's");
        }
        List<Job> jobs = latest.values().stream()
                .sorted(Comparator.comparingInt(
                        job -> job.array() == null ? 0 : job.array().indices().first()))
                .toList();
        var cases = new ArrayList<Case>();
        cases.addAll(
                ended(named, jobs.stream().filter(job -> job.state().isFinal()).toList()));
        cases.addAll(running(
                named, jobs.stream().filter(job -> job.state().holdsResources()).toList()));
        cases.addAll(waiting(
                named,
                jobs.stream().filter(job -> job.state() == JobState.PENDING).toList()));
        Job first = jobs.getFirst();
        boolean array = first.array() != null
                && (named.tasks() == null
                        ? named.id().equals(first.family())
                        : named.tasks().size() > 1);
        return new Explanation(
                snapshot.taken(),
                array ? named : part(named, first),
                first.request().name(),
                array,
                snapshot.site().simulated(),
                snapshot.site().isRealCluster() ? Explanation.Source.SLURM : Explanation.Source.BERTH,
                cases);
    }

    /** The job, or those of its tasks that were named. */
    private static JobRef part(JobRef named, Job job) {
        return named.tasks() == null || job.array() == null
                ? JobRef.exactly(job)
                : new JobRef(job.family(), job.array().indices().and(named.tasks()));
    }

    private List<Case> ended(JobRef named, List<Job> jobs) {
        var endings = new EndCauses(snapshot, zone);
        List<Job> lookedInto = jobs.stream()
                .filter(job -> job.run() != null && (jobs.size() == 1 || EndCauses.wentWrong(job)))
                .limit(MOST_LOOKED_INTO)
                .toList();
        Stream<Job> completed =
                jobs.stream().filter(job -> !EndCauses.wentWrong(job)).limit(MOST_COMPLETED_MEASURED);
        Map<JobId, JobUse> measured =
                measured(Stream.concat(lookedInto.stream(), completed).toList());
        Set<JobId> ids = lookedInto.stream().map(Job::id).collect(Collectors.toSet());
        var runs = new RunFacts(snapshot);
        var cases = new ArrayList<Case>();
        var rest = new ArrayList<Case>();
        for (Job job : jobs) {
            boolean apart = ids.contains(job.id());
            var ending = new Case(
                    part(named, job),
                    job.state(),
                    endings.causes(job, Optional.ofNullable(measured.get(job.id()))),
                    apart || jobs.size() == 1 ? history(job) : outputNotRead(job),
                    null,
                    apart ? runs.inFull(job) : null);
            (apart ? cases : rest).add(ending);
        }
        cases.addAll(Grouping.byCause(rest));
        return cases;
    }

    private static List<String> outputNotRead(Job job) {
        return job.run() != null && EndCauses.wentWrong(job)
                ? List.of(
                        "the output of only " + MOST_LOOKED_INTO + " tasks is read; name one of these to read its own")
                : List.of();
    }

    private Map<JobId, JobUse> measured(List<Job> jobs) {
        if (jobs.isEmpty()) {
            return Map.of();
        }
        var tasks = new BitSet();
        jobs.forEach(job -> Stream.ofNullable(job.array())
                .forEach(task -> tasks.set(task.indices().first())));
        var all = new JobRef(jobs.getFirst().family(), tasks.isEmpty() ? null : Indices.of(tasks));
        return uses.apply(all).stream().collect(Collectors.toMap(JobUse::id, use -> use, (_, later) -> later));
    }

    private List<Case> running(JobRef named, List<Job> jobs) {
        var runs = new RunFacts(snapshot);
        return Grouping.byCause(jobs.stream()
                .map(job -> new Case(
                        part(named, job),
                        job.state(),
                        List.of(),
                        jobs.size() == 1 ? history(job) : List.of(),
                        null,
                        runs.soFar(job)))
                .toList());
    }

    private List<Case> waiting(JobRef named, List<Job> jobs) {
        if (jobs.isEmpty()) {
            return List.of();
        }
        record Way(Request request, @Nullable Reason reason) {}
        var alike = new LinkedHashMap<Way, List<Job>>();
        jobs.forEach(job -> alike.computeIfAbsent(
                        new Way(job.request(), snapshot.reasonFor(job).orElse(null)), _ -> new ArrayList<>())
                .add(job));
        var waits = new WaitExplainer(snapshot, zone, effort);
        var cases = new ArrayList<Case>();
        for (List<Job> same : alike.values()) {
            Job first = same.getFirst();
            List<Case> others = same.stream()
                    .skip(1)
                    .map(job -> new Case(part(named, job), job.state(), List.of(), List.of(), null, null))
                    .toList();
            Case plain = new Case(
                            part(named, first),
                            first.state(),
                            List.of(),
                            same.size() == 1 ? history(first) : List.of(),
                            null,
                            null)
                    .and(others);
            cases.add(waits.explain(plain, first, cases.size() < MOST_WAITS_SEARCHED));
        }
        return cases;
    }

    /** That it is only simulated, or why it was put back in the queue. */
    private List<String> history(Job job) {
        if (Backdrop.includes(job)) {
            return List.of("it is a simulated background job, which runs no process and ends at its time limit");
        }
        if (job.restarts() == 0) {
            return List.of();
        }
        return snapshot.jobs().stream()
                .filter(run -> run.id().equals(job.id()) && run.restarts() == job.restarts() - 1)
                .map(run -> "its run %d %s at %s, and it was requeued"
                        .formatted(
                                run.restarts() + 1, howItStopped(run), Times.date(requireNonNull(run.ended()), zone)))
                .toList();
    }

    private static String howItStopped(Job run) {
        Optional<String> obstacle = run.outcome()
                .filter(outcome -> outcome.cause() == Outcome.Cause.NOT_LAUNCHED)
                .map(Outcome::failure);
        return switch (run.state()) {
            case PREEMPTED -> "was preempted";
            case NODE_FAIL -> "lost its node";
            case REQUEUED ->
                obstacle.map(why -> "could not start (" + why + ")").orElse("was stopped by `scontrol requeue`");
            default -> "ended as " + run.state();
        };
    }
}
