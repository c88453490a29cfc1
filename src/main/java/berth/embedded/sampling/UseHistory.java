package berth.embedded.sampling;

import static java.util.Objects.requireNonNullElse;

import berth.embedded.Setting;
import berth.embedded.store.History;
import berth.embedded.store.Pruner;
import berth.engine.DaySum;
import berth.engine.Summing;
import berth.engine.UseQuery;
import berth.engine.Uses;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobState;
import berth.model.Problem;
import berth.os.Users;
import berth.slurm.Times;
import berth.usage.JobUse;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers a {@link UseQuery} from what is committed, on the caller's thread, so that the queue never waits for it. */
public final class UseHistory {
    /** A page also ends once it has this many GPUs, which bounds its size where jobs are wide. */
    private static final int MOST_GPUS = 8 * Uses.PAGE;

    /** Of a job that was requeued more often, the earlier runs come without series. */
    private static final int MOST_RUNS_WITH_SERIES = 10;

    private final Setting setting;
    private final Sampler sampler;
    private final History history;

    public UseHistory(Setting setting, Sampler sampler, History history) {
        this.history = history;
        this.setting = setting;
        this.sampler = sampler;
    }

    public Uses answer(UseQuery query) {
        List<List<Job>> found = runsOfEach(query, Uses.PAGE + 1);
        if (found.isEmpty()
                && query.job() != null
                && query.after() == null
                && runsOfEach(UseQuery.of(query.job()), 1).isEmpty()) {
            throw new Problem("there is no job " + query.job() + "; sacct lists today's");
        }
        if (found.isEmpty()
                && query.after() == null
                && query.user() != null
                && !query.user().equals(System.getProperty("user.name"))
                && Users.uid(query.user()).isEmpty()) {
            throw UseQuery.noSuchUser(query.user());
        }
        boolean withSeries = query.series() && query.job() != null && query.after() == null && found.size() == 1;
        var uses = new JobUses(setting.site(), setting.clock().instant());
        var page = new ArrayList<JobUse>();
        int waiting = 0;
        int neverRan = 0;
        int taken = 0;
        for (int gpus = 0; taken < Math.min(found.size(), Uses.PAGE) && gpus < MOST_GPUS; taken++) {
            List<Job> runs = found.get(taken);
            for (Job run : runs) {
                if (run.run() != null) {
                    boolean isRecent = runs.getLast().restarts() - run.restarts() < MOST_RUNS_WITH_SERIES;
                    page.add(uses.of(run, sampler.recording(run, withSeries && isRecent)));
                    gpus += page.getLast().gpus().size();
                } else if (run.state() == JobState.PENDING) {
                    waiting += namedTasks(query, run);
                } else if (run.restarts() == 0) {
                    neverRan += namedTasks(query, run);
                }
            }
        }
        UseQuery rest = taken < found.size()
                ? query.withAfter(found.get(taken - 1).getFirst().id())
                : null;
        boolean opensAPeriod = query.job() == null && query.after() == null;
        return new Uses(page, waiting, neverRan, rest, opensAPeriod ? notesOnDeleted(query.since()) : List.of());
    }

    /** Adds each run of these jobs to those of {@code days} that it ran in. They must be consecutive. */
    void deal(List<Long> jobs, Instant now, Function<JobUse, List<DaySum>> days) {
        var uses = new JobUses(setting.site(), now);
        history.jobs(jobs)
                .flatMap(job -> history.runsOf(job).stream())
                .filter(run -> run.run() != null)
                .forEach(run -> {
                    JobUse use = uses.of(run, sampler.recording(run, false));
                    Summing.deal(use, days.apply(use), _ -> uses.of(run, sampler.recording(run, true)));
                });
    }

    /** For each job that the query takes, by id, its runs that it takes. Stops once it has enough jobs. */
    private List<List<Job>> runsOfEach(UseQuery query, int enough) {
        var found = new ArrayList<List<Job>>();
        JobId after = query.after();
        while (found.size() < enough) {
            List<List<Job>> batch = read(query, after);
            batch.stream()
                    .map(runs -> runs.stream().filter(run -> takes(query, run)).toList())
                    .filter(runs -> !runs.isEmpty())
                    .forEach(found::add);
            if (batch.size() <= Uses.PAGE) {
                break;
            }
            after = batch.getLast().getFirst().id();
        }
        return found;
    }

    private List<List<Job>> read(UseQuery query, @Nullable JobId after) {
        return history.read(store -> store
                .jobs(store.summaries()
                        .inPeriod(
                                after,
                                query.job() == null ? null : query.job().id(),
                                query.user(),
                                requireNonNullElse(query.since(), Instant.EPOCH),
                                query.until(),
                                Uses.PAGE + 1))
                .stream()
                .map(store::runsOf)
                .toList());
    }

    /** Warns if a period reaches back to jobs that have been pruned. */
    List<String> notesOnDeleted(@Nullable Instant since) {
        return history
                .read(store -> store.single(Pruner.Horizon.class))
                .map(Pruner.Horizon::time)
                .filter(horizon -> since == null || since.isBefore(horizon))
                .map(horizon -> "jobs that ended before " + Times.date(horizon, ZoneOffset.UTC)
                        + " UTC have been deleted, and are not counted")
                .stream()
                .toList();
    }

    private static boolean takes(UseQuery query, Job job) {
        Instant began = job.run() == null ? job.submitted() : job.run().started();
        return (query.job() == null || query.job().matches(job))
                && (query.user() == null
                        || query.user().equals(job.origin().user().name()))
                && (query.until() == null || !began.isAfter(query.until()))
                && (query.since() == null || job.ended() == null || !job.ended().isBefore(query.since()));
    }

    private static int namedTasks(UseQuery query, Job job) {
        return query.job() == null || query.job().tasks() == null || job.array() == null
                ? job.count()
                : job.array().indices().and(query.job().tasks()).size();
    }
}
