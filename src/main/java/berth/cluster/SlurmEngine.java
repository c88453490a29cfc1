package berth.cluster;

import berth.cluster.history.JobLists;
import berth.cluster.history.RecipeFiles;
import berth.cluster.history.RecipeFinder;
import berth.cluster.layout.ClusterReader;
import berth.cluster.load.FreeGpus;
import berth.cluster.load.NodeLoad;
import berth.cluster.sampling.ClusterSums;
import berth.cluster.sampling.ClusterUses;
import berth.cluster.sampling.LiveJobs;
import berth.cluster.sampling.Sampling;
import berth.cluster.why.Inquiry;
import berth.cluster.why.LatestJob;
import berth.engine.DeviceOrder;
import berth.engine.Engine;
import berth.engine.Entrance;
import berth.engine.Explanation;
import berth.engine.JobPage;
import berth.engine.JobQuery;
import berth.engine.Layout;
import berth.engine.Lineage;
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
import berth.model.Caller;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.Problem;
import berth.model.Site;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A real Slurm. Each of its jobs is another class's, and they all ask through one {@link Slurm}. */
public final class SlurmEngine implements Engine {
    /** What {@code --on} calls it. */
    public static final String TARGET = "slurm";

    private final LoginNode node;
    private final Slurm slurm;
    private final Consumer<String> warnings;
    private final Caller caller;
    private final Watcher watcher;
    private final JobControl control;
    private final LiveJobs liveJobs;

    public SlurmEngine(LoginNode node, Caller caller, Answers answers, Consumer<String> warnings) {
        this.node = node;
        this.slurm = new Slurm(node, caller, answers);
        this.caller = caller;
        this.liveJobs = new LiveJobs(node.files(), caller);
        this.watcher = new Watcher(slurm, node.files(), warnings);
        this.control = new JobControl(slurm, watcher::hurry);
        this.warnings = warnings;
    }

    @Override
    public Receipt submit(Order order) {
        Order sampled = new Sampling(node.files(), warnings).prepare(order);
        Receipt receipt = new Submitter(new Sbatch(node, sampled), slurm, warnings).submit();
        slurm.outdateAnswers();
        new RecipeFiles(node.files(), caller).keep(receipt.job(), order, warnings);
        return receipt;
    }

    @Override
    public Trial trial(Order order) {
        slurm.awaitTurn(Stream.concat(Stream.of("sbatch"), order.given().operands().stream())
                .toList());
        return new Sbatch(node, order).trial();
    }

    @Override
    public void cancel(JobRef jobs) {
        control.cancel(jobs);
    }

    @Override
    public void hold(JobRef jobs) {
        control.hold(jobs);
    }

    @Override
    public void releaseAll(List<JobRef> jobs) {
        jobs.forEach(control::release);
    }

    @Override
    public boolean keepsFuses() {
        return false;
    }

    @Override
    public JobPage jobs(JobQuery query) {
        return new JobLists(slurm, node.files(), caller).answer(query);
    }

    @Override
    public Recipe recipe(JobId job) {
        return new RecipeFinder(slurm, node.files(), caller).find(job);
    }

    @Override
    public Optional<Lineage> lineage(JobId job) {
        return new RecipeFinder(slurm, node.files(), caller).lineage(job);
    }

    @Override
    public JobId latest() {
        return LatestJob.find(slurm).id();
    }

    @Override
    public OptionalInt queueCapacity() {
        return new ClusterReader(slurm).queueCapacity();
    }

    @Override
    public Duration restBetweenLooks() {
        return Question.FOR_LOAD;
    }

    @Override
    public Standing watch(JobRef job, @Nullable Standing seen) {
        return watcher.watch(job, seen);
    }

    @Override
    public Piece output(String path, long offset, int limit) {
        return node.files().piece(path, offset, limit);
    }

    @Override
    public Survey survey(Survey.Scope scope) {
        return liveJobs.survey(scope, new OwnJobs(slurm).overview());
    }

    @Override
    public void drainOrResume(DeviceOrder order) {
        throw new Problem(
                "the target is a real Slurm, where berth cannot drain one device; an administrator can drain its node with scontrol");
    }

    @Override
    public Overview overview() {
        return liveJobs.withLoads(new OwnJobs(slurm).overview());
    }

    @Override
    public Optional<SchedulerStats> effort() {
        return Sdiag.ask(slurm);
    }

    @Override
    public Uses uses(UseQuery query) {
        return uses().answer(query);
    }

    @Override
    public Sums sums(SumQuery query) {
        return new ClusterSums(slurm, uses(), node.files().user().name()).answer(query);
    }

    @Override
    public Optional<Site> ownSite() {
        return Optional.empty();
    }

    @Override
    public Optional<Layout> layout() {
        try {
            return Optional.of(new ClusterReader(slurm).read());
        } catch (Problem unreadable) {
            warnings.accept("cannot read the cluster's partitions and nodes: " + unreadable.getMessage());
            return Optional.empty();
        }
    }

    @Override
    public NodeList nodes() {
        Layout layout = new ClusterReader(slurm).read();
        return FreeGpus.of(layout, NodeLoad.of(layout.site(), slurm));
    }

    @Override
    public Explanation why(Explanation.Query query) {
        return new Inquiry(slurm, node.files(), caller).explain(query);
    }

    @Override
    public List<Entrance> entrances(JobId job, String name) {
        return new Entrances(node, caller).into(job, name);
    }

    private ClusterUses uses() {
        return new ClusterUses(slurm, node.files(), caller, new ClusterReader(slurm)::read);
    }
}
