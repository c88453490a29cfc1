package berth.web.api;

import berth.engine.JobPage;
import berth.engine.JobQuery;
import berth.engine.Recipe;
import berth.engine.Unreachable;
import berth.engine.UseQuery;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Problem;
import berth.slurm.JobRefs;
import berth.sweep.tree.Provenance;
import berth.view.report.JobJson;
import berth.view.report.Reports;
import berth.view.report.SumJson;
import berth.view.why.WhyJson;
import berth.web.CachedTarget;
import berth.web.api.Failure.Kind;
import berth.web.api.Parameter.Place;
import berth.web.jobs.RequestedJob;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.javalin.http.Context;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What can be asked about jobs. */
record JobRoutes(CachedTarget target) {
    static final Parameter<JobRef> JOB = new Parameter<>(
            "job",
            Place.PATH,
            "A job or an array (12), a task (12_3), or some tasks (12_[3-9]).",
            Parameter.STRING,
            "the id of a job, such as 12 or 12_3",
            JobRefs::parse);

    private static final long USUAL_PAGE = 50;
    private static final long LARGEST_PAGE = 1000;
    private static final long FARTHEST_OFFSET = 1_000_000_000;

    private static final Parameter<JobRef> ARRAY =
            new Parameter<>("job", Place.QUERY, JOB.meaning(), JOB.schema(), JOB.expected(), JOB.parser());
    private static final Parameter<String> USER =
            Parameter.text("user", Place.QUERY, "Only this user's. The default is everyone's.");
    private static final Parameter<JobState> STATE = Parameter.choice(
                    "state", List.of(JobState.values()), JobState::name, "Only those in one of these states.")
            .repeated();
    private static final Parameter<String> PARTITION = Parameter.text("partition", Place.QUERY, "Only those in it.");
    private static final Parameter<String> NAME =
            Parameter.text("name", Place.QUERY, "A part of the job's name, in any case.");
    private static final Parameter<JobQuery.Sort> SORT =
            Parameter.choice("sort", List.of(JobQuery.Sort.values()), Parameter::word, "The default is id.");
    private static final Parameter<Boolean> DESCENDING = Parameter.choice(
            "order", List.of(false, true), down -> down ? "descending" : "ascending", "The default is descending.");
    private static final Parameter<Long> OFFSET = Parameter.number("offset", 0, FARTHEST_OFFSET, "How many to skip.");
    private static final Parameter<Long> LIMIT =
            Parameter.number("limit", 0, LARGEST_PAGE, "How many to list. The default is " + USUAL_PAGE + ".");
    private static final Parameter<Long> RUN =
            Parameter.number("run", 1, Integer.MAX_VALUE, "Which run of a requeued job. The default is the last.");

    /** {@code nextOffset} is null on the last page. */
    record Jobs(
            Instant taken,
            boolean simulated,
            long total,
            @Nullable Long nextOffset,
            List<ListedJob> jobs,
            List<String> notes) {}

    /** {@code jobs} has one entry unless it is an array, and then the first page, with those that wait or run first. */
    record NamedJob(String job, boolean array, boolean ended, boolean simulated, long total, List<ListedJob> jobs) {}

    /** It has either a job's report or an array's. */
    record Usage(
            @Nullable JobJson job,
            @Nullable SumJson array,
            @Nullable Provenance tree,
            List<String> notes) {}

    record Reasoning(@JsonUnwrapped WhyJson why, @Nullable Provenance tree) {}

    /** {@code doubts} are how it may differ from what was submitted. */
    record Script(
            String name,
            String script,
            List<String> options,
            List<String> arguments,
            String folder,
            List<String> doubts) {}

    List<Operation<?>> operations() {
        return List.of(
                Operation.get("listJobs", "/jobs", Jobs.class, this::list, "Jobs that wait, run or have ended.")
                        .taking(ARRAY, USER, STATE, PARTITION, NAME, SORT, DESCENDING, OFFSET, LIMIT),
                Operation.get("getJob", "/jobs/{job}", NamedJob.class, this::show, "A job, or an array's tasks.")
                        .taking(JOB),
                Operation.get("getScript", "/jobs/{job}/script", Script.class, this::script, "What was submitted.")
                        .taking(JOB),
                Operation.get("explainJob", "/jobs/{job}/why", Reasoning.class, this::why, "Why it waits or ended.")
                        .taking(JOB),
                Operation.get(
                                "getJobUsage",
                                "/jobs/{job}/usage",
                                Usage.class,
                                this::usage,
                                "What it used, with series and verdicts.")
                        .taking(JOB, RUN));
    }

    static RequestedJob named(Context request, CachedTarget target) {
        return RequestedJob.of(JOB.in(request).orElseThrow().toString(), target);
    }

    /** Who may touch another's job is for the engine to say, which refuses in words alone. */
    <T> T ifAllowed(RequestedJob job, Supplier<T> deed) {
        try {
            return deed.get();
        } catch (Problem refusal) {
            throw !job.isOwn(target) && !(refusal instanceof Unreachable)
                    ? new Failure(Kind.FORBIDDEN, refusal.getMessage())
                    : refusal;
        }
    }

    NamedJob show(Context request) {
        RequestedJob job = named(request, target);
        return new NamedJob(
                job.ref().toString(), job.isArray(), job.isOver(), simulated(), job.total(), listed(job.entries()));
    }

    private Jobs list(Context request) {
        long offset = OFFSET.in(request).orElse(0L);
        JobPage page = target.jobs(new JobQuery(
                ARRAY.in(request).orElse(null),
                USER.in(request).orElse(null),
                Set.copyOf(STATE.allIn(request)),
                PARTITION.in(request).orElse(null),
                NAME.in(request).orElse(null),
                SORT.in(request).orElse(JobQuery.Sort.ID),
                DESCENDING.in(request).orElse(true),
                (int) offset,
                LIMIT.in(request).orElse(USUAL_PAGE).intValue()));
        long next = offset + page.jobs().size();
        return new Jobs(
                page.taken(),
                simulated(),
                page.total(),
                next > offset && next < page.total() ? next : null,
                listed(page.jobs()),
                page.notes());
    }

    private Script script(Context request) {
        RequestedJob job = named(request, target);
        Recipe recipe = ifAllowed(job, () -> job.recipe(target));
        return new Script(
                recipe.name(), recipe.script(), recipe.options(), recipe.arguments(), recipe.folder(), recipe.doubts());
    }

    private Reasoning why(Context request) {
        RequestedJob job = named(request, target);
        return target.cached(
                List.of(WhyJson.class, job.ref(), job.first().status().state()),
                _ -> new Reasoning(WhyJson.of(job.postmortem(target), target.zone()), treeOf(job)));
    }

    private Usage usage(Context request) {
        RequestedJob job = named(request, target);
        Optional<Integer> run = RUN.in(request).map(Long::intValue);
        if (job.isArray() && run.isPresent()) {
            throw Failure.badRequest("run picks a run of one job; name one task, such as 12_3");
        }
        if (job.entries().size() == job.total()
                && job.entries().stream()
                        .allMatch(
                                each -> each.started() == null && each.status().restarts() == 0)) {
            throw new Failure(Kind.CONFLICT, "job " + job.ref() + " has not run, so it has used nothing");
        }
        if (run.orElse(1) > job.first().status().restarts() + 1) {
            throw new Failure(Kind.NOT_FOUND, "job " + job.ref() + " has no run " + run.orElseThrow());
        }
        return target.cached(List.of(Usage.class, job.ref(), run, job.isOver()), engine -> {
            var notes = new ArrayList<String>();
            Object report = new Reports(engine, notes::add, target.zone(), run.orElse(null))
                    .ofJob(UseQuery.of(job.ref()), job.ref())
                    .json();
            return report instanceof JobJson alone
                    ? new Usage(alone, null, treeOf(job), notes)
                    : new Usage(null, (SumJson) report, treeOf(job), notes);
        });
    }

    private @Nullable Provenance treeOf(RequestedJob job) {
        return Provenance.of(target.venue(), job.ref()).orElse(null);
    }

    private List<ListedJob> listed(List<JobPage.Entry> jobs) {
        return jobs.stream().map(job -> ListedJob.of(job, target.zone())).toList();
    }

    /** Only a real cluster can fail to tell its layout. */
    private boolean simulated() {
        return target.layout().filter(layout -> layout.site().simulated()).isPresent();
    }
}
