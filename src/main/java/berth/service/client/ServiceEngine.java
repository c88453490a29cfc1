package berth.service.client;

import berth.engine.DeviceOrder;
import berth.engine.Engine;
import berth.engine.Entrance;
import berth.engine.Explanation;
import berth.engine.JobFilter;
import berth.engine.JobPage;
import berth.engine.JobQuery;
import berth.engine.JobStatus;
import berth.engine.Layout;
import berth.engine.Lineage;
import berth.engine.LocalHost;
import berth.engine.NodeList;
import berth.engine.Order;
import berth.engine.Overview;
import berth.engine.Piece;
import berth.engine.Receipt;
import berth.engine.Recipe;
import berth.engine.SchedulerStats;
import berth.engine.Standing;
import berth.engine.SumQuery;
import berth.engine.Sums;
import berth.engine.Survey;
import berth.engine.Trial;
import berth.engine.UseQuery;
import berth.engine.Uses;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Site;
import berth.service.calls.Calls;
import berth.service.calls.PackedLayout;
import berth.service.calls.PackedNodeList;
import berth.service.calls.SbatchWords;
import berth.service.calls.SeenFiles;
import berth.slurm.option.Arguments;
import berth.slurm.option.JobOptions;
import berth.slurm.option.ResourceOptions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The embedded engine, as berth's own commands reach it. The user's files are read here, and not by the service. */
public final class ServiceEngine implements Engine {
    /** The service tells of one job's changes at once, but an array is asked after. */
    private static final Duration BETWEEN_LOOKS_AT_AN_ARRAY = Duration.ofMillis(200);

    private final ServiceClient service;
    private final LocalHost host;
    private final Consumer<String> warnings;

    public ServiceEngine(ServiceClient service, LocalHost host, Consumer<String> warnings) {
        this.service = service;
        this.host = host;
        this.warnings = warnings;
    }

    @Override
    public Receipt submit(Order order) {
        if (service.isShared()) {
            ResourceOptions.warningAmongOtherUsers(order.inForce()).ifPresent(warnings);
        }
        return service.insist(
                Calls.Method.SUBMIT,
                prepare(new LongScripts(host).lightened(order, warnings)),
                Receipt.class,
                warnings);
    }

    @Override
    public Trial trial(Order order) {
        return service.call(Calls.Method.TRIAL, prepare(order), Trial.class);
    }

    @Override
    public void cancel(JobRef jobs) {
        service.call(Calls.Method.CANCEL, jobs, Boolean.class);
    }

    @Override
    public void hold(JobRef jobs) {
        service.call(Calls.Method.HOLD, jobs, Boolean.class);
    }

    @Override
    public void releaseAll(List<JobRef> jobs) {
        service.call(Calls.Method.RELEASE, new Calls.Jobs(jobs), Boolean.class);
    }

    @Override
    public boolean keepsFuses() {
        return true;
    }

    @Override
    public JobPage jobs(JobQuery query) {
        return service.call(Calls.Method.JOBS, query, JobPage.class);
    }

    @Override
    public Recipe recipe(JobId job) {
        return new LongScripts(host).whole(service.call(Calls.Method.RECIPE, job, Recipe.class));
    }

    @Override
    public Optional<Lineage> lineage(JobId job) {
        return Optional.ofNullable(
                service.call(Calls.Method.RECIPE, job, Recipe.class).lineage());
    }

    @Override
    public JobId latest() {
        return service.call(Calls.Method.LATEST, true, JobId.class);
    }

    @Override
    public OptionalInt queueCapacity() {
        return OptionalInt.empty();
    }

    @Override
    public Duration restBetweenLooks() {
        return Duration.ofMillis(500);
    }

    @Override
    public Standing watch(JobRef job, @Nullable Standing seen) {
        if (seen == null) {
            return service.insist(Calls.Method.WATCH, new Calls.Watch(job, null, null), Standing.class, warnings);
        }
        JobStatus alone = seen.array() ? null : seen.jobs().getFirst();
        if (alone == null || (job.tasks() != null && alone.state() == JobState.PENDING)) {
            LockSupport.parkNanos(BETWEEN_LOOKS_AT_AN_ARRAY.toNanos());
        }
        return service.insist(Calls.Method.WATCH, new Calls.Watch(job, seen.taken(), alone), Standing.class, warnings);
    }

    @Override
    public Piece output(String path, long offset, int limit) {
        return host.piece(path, offset, limit);
    }

    @Override
    public Survey survey(Survey.Scope scope) {
        return service.call(Calls.Method.SURVEY, scope, Survey.class);
    }

    @Override
    public void drainOrResume(DeviceOrder order) {
        service.call(Calls.Method.DRAIN_OR_RESUME, order, Boolean.class);
    }

    @Override
    public Overview overview() {
        return service.call(Calls.Method.OVERVIEW, true, Overview.class);
    }

    @Override
    public Optional<SchedulerStats> effort() {
        return Optional.of(service.call(Calls.Method.EFFORT, true, SchedulerStats.class));
    }

    @Override
    public Uses uses(UseQuery query) {
        return service.call(Calls.Method.USES, query, Uses.class);
    }

    @Override
    public Sums sums(SumQuery query) {
        return service.call(Calls.Method.SUMS, query, Sums.class);
    }

    @Override
    public Optional<Site> ownSite() {
        return layout().map(Layout::site);
    }

    @Override
    public Optional<Layout> layout() {
        return Optional.of(
                service.call(Calls.Method.LAYOUT, true, PackedLayout.class).unpack());
    }

    @Override
    public NodeList nodes() {
        return service.call(Calls.Method.NODES, true, PackedNodeList.class).unpack();
    }

    @Override
    public Explanation why(Explanation.Query query) {
        return service.call(Calls.Method.WHY, query, Explanation.class);
    }

    /** Every node is this machine. */
    @Override
    public List<Entrance> entrances(JobId job, String node) {
        return List.of(new Entrance("this machine", words -> new ProcessBuilder(words).start()));
    }

    /** Reading it here gives the user the errors and warnings, and gathers the files that the service will ask about. */
    private SbatchWords prepare(Order order) {
        List<String> provided = order.given().afterDashes() ? service.programsForJobs() : List.of();
        var words = SbatchWords.of(order, new SeenFiles(), provided);
        Arguments options = words.read(
                        words.files().noting(host), host.user().name(), order.checked() ? _ -> {} : warnings)
                .options();
        if (options.has("clusters")) {
            JobOptions.checkClusters(
                    options, service.snapshot(JobFilter.UNFINISHED).site().name(), warnings);
        }
        return words;
    }
}
