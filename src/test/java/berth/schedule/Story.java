package berth.schedule;

import berth.model.Allocation;
import berth.model.Control;
import berth.model.Core;
import berth.model.Device;
import berth.model.Fuse;
import berth.model.Indices;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Ledger;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Origin;
import berth.model.Outcome;
import berth.model.Partition;
import berth.model.Policy;
import berth.model.Reason;
import berth.model.Rejection;
import berth.model.Request;
import berth.model.Site;
import berth.model.Step;
import berth.model.TimeLimit;
import berth.model.Upkeep;
import berth.model.User;
import berth.slurm.JobText;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The real controller on a made-up site and clock. After each step it schedules, and has an {@link Audit} look. */
final class Story implements Journal {
    static final Instant BEGINNING = Instant.parse("2030-01-01T00:00:00Z");

    private final Map<JobId, Job> jobs = new TreeMap<>();
    private final List<Job> earlierRuns = new ArrayList<>();
    private final List<Control.Signal> signals = new ArrayList<>();
    private final Controller controller;
    private Instant now = BEGINNING;
    private JobId lastId = new JobId(0);
    private List<String> notes = List.of();

    private Story(Site site) {
        controller = new Controller(site, Upkeep.NONE, Ledger.EMPTY, List.of(), this, now);
    }

    /** A node with 8G of memory for each core, 4 shards for each GPU, and its GPUs' types as features. */
    static Node node(String name, int cores, int threads, String... gpuTypes) {
        return Node.of(
                        name,
                        IntStream.range(0, cores)
                                .mapToObj(core -> new Core(IntStream.range(0, threads)
                                        .mapToObj(thread -> core + thread * cores)
                                        .toList()))
                                .toList(),
                        new Memory(8192).times(cores),
                        IntStream.range(0, gpuTypes.length)
                                .mapToObj(i -> Device.of(name + "-" + i, i, gpuTypes[i], Device.Maker.NVIDIA))
                                .toList())
                .withShardsPerGpu(4)
                .withFeatures(Stream.of(gpuTypes).distinct().toList());
    }

    /**
     * Has the partitions "all", the default; "first", which has the first node and a limit of an hour; and "spare", whose
     * jobs the others preempt with a minute's grace.
     */
    static Site site(Node... nodes) {
        List<String> names = Stream.of(nodes).map(Node::name).toList();
        var hour = new TimeLimit(60);
        List<Partition> partitions = List.of(
                Partition.of("all", names, true),
                Partition.of("first", names.subList(0, 1), false)
                        .withMaxTime(hour)
                        .withDefaultTime(hour),
                Partition.of("spare", names, false)
                        .withTier(0)
                        .withPreemption(Partition.Preemption.REQUEUE)
                        .withGrace(Duration.ofMinutes(1)));
        return new Site(
                "story", true, List.of(nodes), partitions, new Memory(1024), Duration.ZERO, Policy.DEFAULT, List.of());
    }

    static Story on(Node... nodes) {
        return on(site(nodes));
    }

    static Story on(Site site) {
        return new Story(site);
    }

    JobId submit(String options) {
        return submitAs("user", options);
    }

    JobId submitAs(String name, String options) {
        return submitAs(name, Asked.of(options, now));
    }

    JobId submit(String options, Fuse fuse) {
        Request request = Asked.of(options, now);
        return submitAs("user", request.withQueueing(request.queueing().withFuse(fuse)));
    }

    /** With one pass of the scheduler for all. */
    List<JobId> submitAll(String name, Stream<String> options) {
        List<JobId> ids =
                options.map(each -> enqueue(name, Asked.of(each, now))).toList();
        settle();
        return ids;
    }

    private JobId submitAs(String name, Request request) {
        JobId id = enqueue(name, request);
        settle();
        return id;
    }

    private JobId enqueue(String name, Request request) {
        var user = new User(name, name.hashCode(), "group", 1);
        Admission admission = Admission.of(request, user, controller.site(), controller.upkeep());
        notes = admission.notes();
        Job job = Job.submitted(
                lastId.next(), new Origin("key" + lastId, user, "host", "/", 0), request, admission.demands(), now);
        controller.check(job, now);
        nextId();
        controller.submit(job, now);
        return job.id();
    }

    void finish(JobId job) {
        end(job, Outcome.Cause.EXITED, 0);
        settle();
    }

    void fail(JobId job) {
        end(job, Outcome.Cause.EXITED, 1);
        settle();
    }

    List<Rejection> control(JobRef job, Control control) {
        return change(changes -> changes.control(List.of(job), control));
    }

    List<Rejection> change(Function<Changes, List<Rejection>> change) {
        List<Rejection> rejections = change.apply(new Changes(controller, now));
        settle();
        return rejections;
    }

    void keep(UnaryOperator<Upkeep> change) {
        controller.setUpkeep(change.apply(controller.upkeep()), now);
        settle();
    }

    void replaceSite(Site site) {
        controller.setSite(site);
        settle();
    }

    /** Jobs that reach their time limits end. */
    void advance(int minutes) {
        Instant until = now.plus(Duration.ofMinutes(minutes));
        while (now.isBefore(until)) {
            now = Stream.concat(controller.holding().stream().map(Story::limit), controller.nextAlarm().stream())
                    .reduce(until, (one, other) -> one.isBefore(other) ? one : other);
            running().stream()
                    .filter(job -> !limit(job(job)).isAfter(now))
                    .forEach(job -> end(job, Outcome.Cause.TIMED_OUT, 0));
            settle();
        }
    }

    /** In minutes from the story's beginning. */
    Map<JobId, Long> forecast() {
        var starts = new TreeMap<JobId, Long>();
        Forecast.of(
                        controller.site(),
                        controller.upkeep(),
                        controller.ledger(now),
                        controller.jobs().toList(),
                        Set.copyOf(waiting()),
                        now)
                .forEach((job, estimate) -> starts.put(
                        job, Duration.between(BEGINNING, estimate.start()).toMinutes()));
        return starts;
    }

    long startedAt(JobId job) {
        return Duration.between(BEGINNING, job(job).run().started()).toMinutes();
    }

    List<JobId> running() {
        return inState(JobState.RUNNING).map(Job::id).toList();
    }

    List<JobId> waiting() {
        return inState(JobState.PENDING).map(Job::id).toList();
    }

    /** As squeue names them. */
    List<String> names(JobState state) {
        return inState(state).map(JobText::id).sorted().toList();
    }

    /** The job that stands for this task of an array. */
    JobId task(JobId array, int index) {
        return jobs.values().stream()
                .filter(new JobRef(array, Indices.of(index))::matches)
                .findFirst()
                .orElseThrow()
                .id();
    }

    /** As berth top lists them. */
    List<JobId> next() {
        return controller.front(0, 10, now).waiting().stream().map(Job::id).toList();
    }

    Job job(JobId id) {
        return jobs.get(id);
    }

    Reason reason(JobId job) {
        return controller.reason(job(job), now).orElseThrow();
    }

    /** In Slurm's word. */
    String why(JobId job) {
        return JobText.reason(reason(job));
    }

    Allocation allocation(JobId job) {
        return job(job).allocation().orElseThrow();
    }

    List<String> lastNotes() {
        return notes;
    }

    List<Job> earlierRuns() {
        return earlierRuns;
    }

    List<Control.Signal> signals() {
        return signals;
    }

    @Override
    public JobId nextId() {
        lastId = lastId.next();
        return lastId;
    }

    @Override
    public void changed(Job before, Job after) {
        if (after.state() == JobState.RUNNING && (before == null || before.run() == null)) {
            new Audit(controller, now).checkStart(after);
        }
        jobs.put(after.id(), after);
    }

    @Override
    public void retired(Job run) {
        earlierRuns.add(run);
    }

    @Override
    public void signal(Job job, Control.Signal signal) {
        signals.add(signal);
    }

    @Override
    public List<Job> ended(JobId id) {
        return jobs.values().stream()
                .filter(job -> job.state().isFinal() && JobRef.of(id).matches(job))
                .toList();
    }

    private static Instant limit(Job job) {
        return job.demand().timeLimit().after(job.run().started());
    }

    private Stream<Job> inState(JobState state) {
        return jobs.values().stream().filter(job -> job.state() == state);
    }

    private void end(JobId id, Outcome.Cause cause, int exitCode) {
        controller.put(job(id).stepEnded(Step.BATCH, new Outcome(cause, exitCode, 0, now, null, null)), now);
    }

    /** Jobs that are told to stop do so at once. */
    private void settle() {
        controller.advance(now);
        while (controller.needsPlan()) {
            controller.schedule(now, "boot");
            inState(JobState.COMPLETING).toList().forEach(job -> end(job.id(), Outcome.Cause.CANCELLED, 0));
        }
        new Audit(controller, now).check();
    }
}
