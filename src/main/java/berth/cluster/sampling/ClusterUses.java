package berth.cluster.sampling;

import static java.util.Objects.requireNonNull;

import berth.cluster.Answer;
import berth.cluster.Slurm;
import berth.engine.Host;
import berth.engine.Layout;
import berth.engine.Unreachable;
import berth.engine.UseQuery;
import berth.engine.Uses;
import berth.model.Caller;
import berth.model.Indices;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Problem;
import berth.model.Site;
import berth.slurm.JobRefs;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Answers a {@link UseQuery} in one page, with two of Slurm's commands however many jobs it takes. */
public record ClusterUses(Slurm slurm, Host host, Caller caller, Supplier<Layout> layout) {
    public Uses answer(UseQuery query) {
        RunReader.Found found = new RunReader(slurm).read(query, Instant.now());
        List<Run> runs = new ArrayList<>(found.runs());
        Set<String> jobs =
                runs.stream().filter(run -> isNamed(query, run)).map(Run::job).collect(Collectors.toSet());
        var folder = new SampleFolder(host, caller);
        boolean needsForgotten = found.accountsTrouble() != null;
        List<SampleName> names = folder.list().stream()
                .filter(name -> jobs.contains(name.job()) || (needsForgotten && mayTake(query, name)))
                .toList();
        boolean withSeries = query.series()
                && query.job() != null
                && Stream.concat(jobs.stream(), names.stream().map(SampleName::job))
                                .distinct()
                                .count()
                        == 1;
        Map<Run, List<SampleFile>> files = deal(folder.read(names, withSeries), runs, needsForgotten);
        files.keySet().stream().filter(run -> run.state() == null).forEach(runs::add);
        runs.removeIf(run -> !isNamed(query, run));
        if (runs.isEmpty()) {
            refuse(query, found);
        }
        runs.removeIf(run -> !isInPeriod(query, run));
        runs.sort(Comparator.comparing(Run::id).thenComparingInt(Run::restarts));
        boolean advises = query.job() != null
                && (!files.isEmpty() || runs.stream().anyMatch(run -> run.state() == JobState.TIMEOUT));
        Optional<Site> site = advises ? site() : Optional.empty();
        return new Uses(
                runs.stream()
                        .filter(run -> run.started() != null)
                        .map(run -> new SampledJob(run, files.getOrDefault(run, List.of())).use(site))
                        .toList(),
                tasks(query, runs, run -> run.state() == JobState.PENDING),
                tasks(query, runs, run -> run.state() != JobState.PENDING && run.restarts() == 0),
                null,
                notes(found));
    }

    /** Each file goes to the last run that it could be of. With {@code keepRest}, the others stand for runs themselves. */
    private static Map<Run, List<SampleFile>> deal(List<SampleFile> files, List<Run> runs, boolean keepRest) {
        Map<String, List<Run>> byJob = runs.stream().collect(Collectors.groupingBy(Run::job));
        var dealt = new HashMap<Run, List<SampleFile>>();
        files.stream()
                .collect(Collectors.groupingBy(
                        file -> List.of(file.post().job(), file.post().started())))
                .values()
                .forEach(together -> {
                    Post post = together.getFirst().post();
                    byJob.getOrDefault(post.job(), List.of()).stream()
                            .filter(run -> run.covers(post))
                            .min(Comparator.comparing(
                                    run -> Duration.between(requireNonNull(run.started()), post.started())
                                            .abs()))
                            .or(() -> Run.ofSamples(together).filter(_ -> keepRest))
                            .ifPresent(run -> dealt.put(run, together));
                });
        return dealt;
    }

    /** Advice is bounded by the cluster's limits where they can be had. */
    private Optional<Site> site() {
        try {
            return Optional.of(layout.get().site());
        } catch (Problem unknown) {
            return Optional.empty();
        }
    }

    private static void refuse(UseQuery query, RunReader.Found found) {
        Answer accounts = found.accountsTrouble();
        Answer controller = found.controllerTrouble();
        if (controller != null && (accounts != null || query.job() != null)) {
            throw new Unreachable(controller.reply().complaint());
        }
        if (query.job() != null) {
            throw new Problem(
                    accounts == null
                            ? "there is no job " + query.job() + "; sacct lists today's"
                            : "there are no samples of job " + query.job()
                                    + ", and Slurm's controller does not know it; it forgets jobs"
                                    + " some minutes after their end\nsacct said: "
                                    + accounts.reply().complaint());
        }
    }

    private static List<String> notes(RunReader.Found found) {
        var notes = new ArrayList<String>();
        Optional.ofNullable(found.accountsTrouble())
                .ifPresent(answer ->
                        notes.add("without Slurm's accounts, only sampled and recent jobs are known; sacct said: "
                                + answer.reply().complaint()));
        Optional.ofNullable(found.controllerTrouble())
                .ifPresent(answer -> notes.add("jobs' states may be out of date; squeue said: "
                        + answer.reply().complaint()));
        return notes;
    }

    private static boolean mayTake(UseQuery query, SampleName name) {
        JobRef wanted = query.job();
        return wanted == null
                || JobRefs.parse(name.job())
                        .filter(job -> job.id().equals(wanted.id()))
                        .isPresent();
    }

    private static boolean isNamed(UseQuery query, Run run) {
        return query.job() == null
                ? query.user() == null || query.user().equals(run.user())
                : run.isNamedBy(query.job());
    }

    /** What has not run has no time of its own, and counts in a period that reaches the present. */
    private static boolean isInPeriod(UseQuery query, Run run) {
        Instant started = run.started();
        if (started == null) {
            return query.until() == null;
        }
        return (query.until() == null || !started.isAfter(query.until()))
                && (query.since() == null || !started.plus(run.elapsed()).isBefore(query.since()));
    }

    /** Of those that have not run. */
    private static int tasks(UseQuery query, List<Run> runs, Predicate<Run> which) {
        Optional<Indices> named = Optional.ofNullable(query.job()).map(JobRef::tasks);
        return runs.stream()
                .filter(run -> run.started() == null && which.test(run))
                .mapToInt(run -> run.tasks()
                        .map(own -> named.map(own::and).orElse(own).size())
                        .orElse(1))
                .sum();
    }
}
