package berth.embedded;

import berth.engine.JobFilter;
import berth.engine.Progress;
import berth.engine.Receipt;
import berth.engine.Snapshot;
import berth.engine.Submission;
import berth.model.Control;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.Ledger;
import berth.model.Origin;
import berth.model.Outage;
import berth.model.Outcome;
import berth.model.Program;
import berth.model.Queueing;
import berth.model.Reason;
import berth.model.Refusal;
import berth.model.Rejection;
import berth.model.Request;
import berth.model.Resources;
import berth.model.Site;
import berth.model.Step;
import berth.model.Upkeep;
import berth.os.Release;
import berth.schedule.Admission;
import berth.schedule.Changes;
import berth.schedule.Controller;
import berth.schedule.Forecast;
import berth.schedule.Front;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The engine that runs jobs on this machine.
 *
 * <p>Events go to the {@link Controller}. After each batch of events the engine schedules, commits, and only then
 * acts: it launches the steps that should run and ends those that should not. Acting is safe to repeat, so recovery is
 * "load, then act again". A job's resources are free only once its shepherds have gone.
 */
public final class EmbeddedEngine {
    /** The wall clock can jump, so an alarm is never slept towards for longer than this. */
    private static final Duration LONGEST_SLEEP = Duration.ofMinutes(1);

    private static final Duration LEDGER_LAG = Duration.ofSeconds(5);

    /** What a request would get if it were submitted now. It has no estimate where a {@link Forecast} gives none. */
    public record Trial(Job job, Optional<Forecast.Estimate> estimate, List<String> notes) {}

    private final Setting setting;
    private final String host;
    private final EventLoop loop = new EventLoop(this::settle, this::act, this::patience);
    private final Steps steps;
    private final Sampler sampler;
    private final UseHistory uses;
    private final Devices devices;

    /** A connection of its own, so that a long report does not hold up the queue. */
    private final Store history;

    private volatile boolean hasJobs;
    private volatile Upkeep storedUpkeep;

    // The loop's thread alone touches the rest.
    private final Store store;
    private final JobTable table;
    private final Controller controller;
    private final Shepherds shepherds;
    private final BackgroundJobs background;
    private final Staging staging;
    private final Mailer mailer;
    private final Sweeper sweeper;
    private final Pace pace = new Pace();
    private final Watchers watchers = new Watchers();
    private final Set<StepId> readySteps = new HashSet<>();
    private final List<StepId> endedSteps = new ArrayList<>();
    private Ledger storedLedger;
    private JobTable.Turn committed = JobTable.Turn.NONE;

    public EmbeddedEngine(Setting setting) throws IOException {
        this.setting = setting;
        this.host = setting.machine().hostName();
        Path database = setting.folder().resolve("jobs.db");
        this.store = new Store(database);
        this.history = new Store(database);
        this.table = new JobTable(store, setting.site().policy().firstJobId());
        this.storedUpkeep = store.single(Upkeep.class).orElse(Upkeep.NONE);
        this.storedLedger = store.single(Ledger.class).orElse(Ledger.EMPTY);
        this.controller = new Controller(setting.site(), storedUpkeep, storedLedger, store.unfinished(), table, now());
        this.background = new BackgroundJobs(controller);
        this.hasJobs = controller.size() > background.count();
        this.staging = new Staging(store, table, controller, host);
        background.endThoseDue(now());
        staging.stage(now());
        storeUpkeep();
        this.shepherds = new Shepherds(setting, store, new StepEvents());
        this.steps = new Steps(loop, controller, store, shepherds, this::now);
        this.sampler = new Sampler(
                setting, background.withProcesses(), shepherds, new IdleGuard(setting, loop, controller, shepherds));
        this.uses = new UseHistory(setting, sampler);
        this.mailer = new Mailer(setting, controller, table, now());
        this.sweeper = new Sweeper(store, now());
        this.devices = new Devices(setting, controller.holding(), now(), () -> loop.post(pace::hurry));
    }

    /** Loads SQLite, which a caller can do while it waits for the site. */
    public static void warmUp(Release release) {
        Database.loadLibrary(release.lib());
    }

    /** Takes over what an earlier service left. {@code onFailure} runs if the engine has to stop. */
    public void start(Runnable onFailure) throws IOException {
        shepherds.adopt(background.withProcesses());
        loop.post(() -> {});
        loop.start(onFailure);
    }

    /** Background jobs do not count, since they need no service. */
    public boolean hasJobs() {
        return hasJobs;
    }

    public Site site() {
        return setting.site();
    }

    public Steps steps() {
        return steps;
    }

    public Sampler sampler() {
        return sampler;
    }

    public UseHistory uses() {
        return uses;
    }

    public Devices devices() {
        return devices;
    }

    public Front front(int mostHolding, int mostWaiting) {
        return loop.read(pace::hurry, () -> controller.front(mostHolding, mostWaiting, now()));
    }

    /** Only the jobs that hold resources, however long the queue is. */
    public Snapshot holding() {
        return loop.read(
                () -> {},
                () -> new Snapshot(
                        now(),
                        controller.site(),
                        controller.holding().stream()
                                .sorted(Comparator.comparing(Job::id))
                                .toList(),
                        Map.of(),
                        controller.upkeep(),
                        controller.ledger()));
    }

    public Snapshot snapshot(JobFilter filter) {
        setting.monitor().catchUp();
        Snapshot live = loop.read(pace::hurry, () -> unfinished(filter));
        if (filter.endedSince() == null) {
            return live;
        }
        var jobs = new TreeMap<Job, Job>(Comparator.comparing(Job::id).thenComparingInt(Job::restarts));
        live.jobs().forEach(job -> jobs.put(job, job));
        synchronized (history) {
            // Read second, so a job that has ended in between is here, and replaces its earlier value.
            history.ended(filter).forEach(job -> jobs.put(job, job));
            (filter.earlierRuns() ? history.earlierRuns(filter) : List.<Job>of()).forEach(job -> jobs.put(job, job));
        }
        return live.withJobs(List.copyOf(jobs.values()));
    }

    public Receipt submit(Submission submission) {
        Request request = submission.request();
        Admission admission = admit(request);
        List<String> warnings = Stream.concat(setting.warnings().get().stream(), mailer.check(request).stream())
                .toList();
        var origin = new Origin(submission.key(), setting.user(), host, submission.folder(), submission.session());
        JobId id = loop.change(() -> table.idOf(submission.key()).orElseGet(() -> {
            Job job = Job.submitted(table.comingId(), origin, request, admission.demands(), now());
            controller.check(job, now());
            table.nextId();
            controller.submit(job, now());
            store.saveProgram(job, submission.key(), submission.program());
            return job.id();
        }));
        return new Receipt(id, admission.notes(), warnings);
    }

    /** Refuses what {@link #submit} would, and queues nothing. */
    public Trial trial(Request request) {
        Admission admission = admit(request);
        var origin = new Origin("trial", setting.user(), host, request.folder(), 0);
        Request unheld = request.withQueueing(request.queueing().withHold(Queueing.Hold.NONE));
        Job job = loop.change(() -> {
            Job imagined = Job.submitted(table.comingId(), origin, unheld, admission.demands(), now());
            controller.check(imagined, now());
            return imagined;
        });
        Snapshot queue = snapshot(JobFilter.UNFINISHED);
        return new Trial(job, queue.forecastOf(job), admission.notes());
    }

    public List<Rejection> control(List<JobRef> jobs, Control control) {
        return change(changes -> changes.control(jobs, control));
    }

    /** Runs one of the {@link Changes} on the engine's thread, and returns once it is durable. */
    public List<Rejection> change(Function<Changes, List<Rejection>> change) {
        return loop.change(() -> {
            pace.hurry();
            return change.apply(new Changes(controller, now()));
        });
    }

    /** Drains, resumes or reserves nodes. The change sees the queue as it is, and may throw a {@link Problem}. */
    public Upkeep changeUpkeep(Function<Snapshot, Upkeep> change) {
        return loop.change(() -> {
            pace.hurry();
            controller.setUpkeep(change.apply(unfinished(JobFilter.UNFINISHED)), now());
            return controller.upkeep();
        });
    }

    /** Reads the site afresh. Jobs keep what they hold. */
    public Site reconfigure() {
        setting.sites().reload();
        return loop.change(() -> {
            pace.hurry();
            controller.setSite(setting.site());
            staging.stage(now());
            return controller.site();
        });
    }

    /** What the job was submitted with. It is forgotten some minutes after the job ends. */
    public Optional<Program> program(Job job) {
        synchronized (history) {
            return history.program(job, job.origin().key()).map(Supplier::get);
        }
    }

    /** The job or array that the service's user submitted last. */
    public Optional<JobId> latestJob() {
        synchronized (history) {
            return history.latestOf(setting.user());
        }
    }

    public CompletableFuture<Progress> progress(JobId job, @Nullable Progress seen) {
        var next = new CompletableFuture<Progress>();
        loop.post(() -> {
            pace.hurry();
            watchers.add(job, seen, next);
        });
        return next;
    }

    /** Before a request is refused for want of devices, they are looked for once more. */
    private Admission admit(Request request) {
        Supplier<Admission> attempt = () -> Admission.of(request, setting.user(), setting.site(), storedUpkeep);
        try {
            return attempt.get();
        } catch (Refusal refusal) {
            Resources asked = request.resources();
            if (asked.gpusOn(1) == 0 && asked.shards() == null) {
                throw refusal;
            }
            setting.monitor().search();
            return attempt.get();
        }
    }

    private Snapshot unfinished(JobFilter filter) {
        Instant now = now();
        Stream<Job> wanted = filter.ids().isEmpty()
                ? controller.jobs()
                : filter.ids().stream().flatMap(controller::family).distinct();
        List<Job> jobs = wanted.sorted(Comparator.comparing(Job::id)).toList();
        Map<JobId, Reason> reasons = HashMap.newHashMap(jobs.size());
        jobs.forEach(job -> controller.reason(job, now).ifPresent(reason -> reasons.put(job.id(), reason)));
        return new Snapshot(now, controller.site(), jobs, reasons, controller.upkeep(), controller.ledger(now));
    }

    private void settle() {
        background.endThoseDue(now());
        controller.advance(now());
        followDevices();
        if (controller.needsPlan() && pace.rest().isZero()) {
            pace.run(
                    controller.size() + controller.site().nodes().size(),
                    () -> controller.schedule(now(), shepherds.boot()));
        }
        storeUpkeep();
        // Past use is an estimate anyway, so a busy queue does not pay for it with every job.
        boolean ledgerIsDue = controller.size() == 0
                || controller.ledger().asOf().isAfter(storedLedger.asOf().plus(LEDGER_LAG));
        if (ledgerIsDue && !controller.ledger().equals(storedLedger)) {
            storedLedger = controller.ledger();
            store.saveSingle(storedLedger);
        }
        sweeper.sweep(now());
        committed = background.takeOwn(table.commit());
        hasJobs = controller.size() > background.count();
    }

    private void storeUpkeep() {
        Upkeep upkeep = controller
                .upkeep()
                .withOutages(Devices.drains(controller.upkeep().outages()));
        if (!upkeep.equals(storedUpkeep)) {
            store.saveSingle(upkeep);
            storedUpkeep = upkeep;
        }
    }

    private void followDevices() {
        Site site = setting.site();
        if (!site.equals(controller.site())) {
            controller.setSite(site);
        }
        Upkeep upkeep = controller.upkeep();
        List<Outage> outages = devices.outages(site, upkeep.outages(), controller.size() > 0, now());
        if (!outages.equals(upkeep.outages())) {
            controller.setUpkeep(upkeep.withOutages(outages), now());
        }
    }

    private void act() {
        devices.note(committed.changes().stream().map(JobTable.Change::after), hasJobs, now());
        committed.signals().forEach(signalling -> shepherds.signal(signalling.job(), signalling.signal()));
        committed.changes().forEach(change -> shepherds.act(change.after()));
        endedSteps.forEach(shepherds::forget);
        endedSteps.clear();
        sampler.note(committed);
        watchers.answer(id -> find(id).map(this::progressOf));
        mailer.act(committed, now());
        sweeper.note(committed, now());
    }

    /** How long the loop may sleep if nothing happens; empty for ever. */
    private Optional<Duration> patience() {
        Stream<Duration> alarms = Stream.of(controller.nextAlarm(), background.nextAlarm(), mailer.nextAlarm())
                .flatMap(Optional::stream)
                .map(at -> Collections.min(List.of(Duration.between(now(), at), LONGEST_SLEEP)));
        Stream<Duration> pass = controller.needsPlan() ? Stream.of(pace.rest()) : Stream.empty();
        Stream<Duration> sweep = sweeper.next().map(at -> Duration.between(now(), at)).stream();
        return Stream.concat(alarms, Stream.concat(pass, sweep)).min(Comparator.naturalOrder());
    }

    /** Any job, even one that has ended. */
    private Optional<Job> find(JobId id) {
        return controller.job(id).or(() -> store.job(id));
    }

    private Progress progressOf(Job job) {
        Set<Integer> ready = job.steps().stream()
                .filter(step -> step.running() && readySteps.contains(StepId.of(job, step)))
                .map(Step::number)
                .collect(Collectors.toSet());
        return new Progress(
                job,
                controller.reason(job, now()).orElse(null),
                ready,
                setting.site().simulated());
    }

    private Instant now() {
        return Instant.ofEpochMilli(setting.clock().millis());
    }

    private final class StepEvents implements Shepherds.Listener {
        @Override
        public void ready(StepId step) {
            loop.post(() -> readySteps.add(step));
        }

        @Override
        public void ended(StepId step, Outcome outcome) {
            loop.post(() -> {
                pace.hurry();
                controller.put(controller.job(step.job()).orElseThrow().stepEnded(step.number(), outcome), now());
                readySteps.remove(step);
                endedSteps.add(step);
            });
        }
    }
}
