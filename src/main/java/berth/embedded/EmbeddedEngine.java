package berth.embedded;

import berth.confine.Confiner;
import berth.confine.Safeguards;
import berth.embedded.devices.Devices;
import berth.embedded.launch.Claim;
import berth.embedded.launch.ForgottenJob;
import berth.embedded.launch.Shepherds;
import berth.embedded.launch.StepId;
import berth.embedded.launch.Strays;
import berth.embedded.launch.Supervision;
import berth.embedded.mail.Mailer;
import berth.embedded.sampling.IdleGuard;
import berth.embedded.sampling.MemoryWatch;
import berth.embedded.sampling.Sampler;
import berth.embedded.sampling.StoredSums;
import berth.embedded.sampling.UseHistory;
import berth.embedded.sampling.UseSums;
import berth.embedded.store.Checkpoints;
import berth.embedded.store.Database;
import berth.embedded.store.History;
import berth.embedded.store.JobTable;
import berth.embedded.store.ProgramExpiry;
import berth.embedded.store.Pruner;
import berth.embedded.store.StateDisk;
import berth.embedded.store.Store;
import berth.embedded.store.StoredState;
import berth.embedded.store.UseStore;
import berth.engine.JobFilter;
import berth.engine.Progress;
import berth.engine.SchedulerStats;
import berth.engine.Snapshot;
import berth.model.Actor;
import berth.model.Control;
import berth.model.Hook;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.Outage;
import berth.model.Outcome;
import berth.model.Rejection;
import berth.model.Site;
import berth.model.Step;
import berth.model.Upkeep;
import berth.os.Release;
import berth.schedule.Changes;
import berth.schedule.Controller;
import berth.schedule.Front;
import berth.schedule.HookEnds;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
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

    private static final String DATABASE = "jobs.db";

    private final Setting setting;
    private final EventLoop loop = new EventLoop(this::begin, this::settle, this::act, this::patience);
    private final Steps steps;
    private final Sampler sampler;
    private final UseHistory uses;
    private final StoredSums storedSums;
    private final UseSums sums;
    private final Devices devices;
    private final Confiner confiner;
    private final History history;
    private final Views views;
    private final Intake intake;
    private final StateDisk disk;
    private final Pruner pruner;

    private volatile boolean hasJobs;

    // The loop's thread alone touches the rest.
    private final Store store;
    private final StoredState stored;
    private final JobTable table;
    private final Controller controller;
    private final Shepherds shepherds;
    private final BackgroundJobs background;
    private final Staging staging;
    private final Mailer mailer;
    private final ProgramExpiry sweeper;
    private final Timekeeper timekeeper;
    private final LaunchGate gate;
    private final Strays strays;
    private final Checkpoints checkpoints;
    private final Pace pace = new Pace();
    private final EffortMeter odometer = new EffortMeter();
    private final Watchers watchers = new Watchers();
    private final List<StepId> endedSteps = new ArrayList<>();
    private JobTable.Turn committed = JobTable.Turn.NONE;

    public EmbeddedEngine(Setting setting) throws IOException {
        this.setting = setting;
        Path database = setting.folder().resolve(DATABASE);
        this.store = StateDisk.open(database);
        this.checkpoints = new Checkpoints(store);
        this.history = new History(database);
        List<Job> unfinished = store.unfinished();
        Map<StepId, Claim.Holder> found = Claim.holders(setting);
        this.table = new JobTable(
                store, unfinished, Strays.firstId(setting.site().policy().firstJobId(), found.keySet()));
        this.stored = new StoredState(store);
        this.controller = new Controller(setting.site(), stored.upkeep(), stored.ledger(), unfinished, table, now());
        this.background = new BackgroundJobs(controller);
        this.hasJobs = controller.size() > background.count();
        this.staging = new Staging(store, table, controller, setting.machine().hostName());
        background.endThoseDue(now());
        staging.stage(now());
        stored.saveUpkeep(controller);
        this.confiner = new Confiner(
                setting.folder(),
                setting.release(),
                background.withProcesses(),
                setting.sites()::confinement,
                () -> setting.monitor().inventory().cards());
        this.shepherds = new Shepherds(setting, store, found, confiner, new StepEvents());
        this.disk = new StateDisk(database, shepherds.spool().folder());
        this.timekeeper = new Timekeeper(controller, shepherds.boot());
        this.gate = new LaunchGate(setting, controller, disk);
        this.strays = new Strays(found.values(), controller, shepherds.spool(), now(), () -> loop.post(pace::hurry));
        new Restoration(store, controller, shepherds.spool()).settle(now());
        this.steps = new Steps(loop, controller, store, shepherds, this::now);
        var recordings = new UseStore(setting.folder().resolve("usage.db"));
        this.pruner = new Pruner(setting, loop, store, history, recordings);
        this.sampler = new Sampler(
                setting,
                background.withProcesses(),
                shepherds,
                new IdleGuard(setting, loop, controller, shepherds),
                new MemoryWatch(setting, loop, controller, shepherds, confiner),
                recordings);
        this.uses = new UseHistory(setting, sampler, history);
        this.storedSums = new StoredSums(setting, history, uses, recordings);
        this.sums = new UseSums(setting, history, uses, storedSums);
        this.mailer = new Mailer(setting, controller, table, now());
        this.sweeper = new ProgramExpiry(store, now());
        this.devices = new Devices(setting, controller.holding(), now(), () -> loop.post(pace::hurry));
        this.views = new Views(setting, loop, controller, pace, history);
        this.intake = new Intake(setting, loop, controller, table, stored, mailer, views, gate);
    }

    /** Loads SQLite, which a caller can do while it waits for the site. */
    public static void warmUp(Release release) {
        Database.loadLibrary(release.lib());
    }

    /** Takes over what an earlier service left. {@code onFailure} runs if the engine has to stop. */
    public void start(Runnable onFailure) throws IOException {
        if (!setting.site().simulated()) {
            confiner.start();
            setting.monitor()
                    .listen(sweep -> confiner.noteDevices(sweep.inventory().cards()));
        }
        shepherds.adopt(background.withProcesses());
        loop.post(() -> {});
        loop.start(onFailure);
        pruner.start();
        storedSums.start();
    }

    /** Throws the {@link Problem} that would keep an engine from opening that state folder's database. */
    public static void examine(Path folder) {
        StateDisk.examine(folder.resolve(DATABASE));
    }

    /** Leaves nothing in the database's log alone. An engine that has failed leaves its files as they are. */
    public void checkpoint() {
        if (!loop.hasFailed()) {
            loop.read(() -> {}, () -> {
                store.checkpoint();
                return true;
            });
        }
    }

    public List<ForgottenJob> forgotten() {
        return strays.jobs();
    }

    /** Background jobs do not count, since they need no service. */
    public boolean hasJobs() {
        return hasJobs;
    }

    /** Whether its database and its spool are still where it opened them. */
    public boolean isInPlace() {
        return disk.isInPlace();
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

    public UseSums sums() {
        return sums;
    }

    public Safeguards safeguards() {
        return confiner.review();
    }

    public Devices devices() {
        return devices;
    }

    public Intake intake() {
        return intake;
    }

    public History history() {
        return history;
    }

    public SchedulerStats effort() {
        return odometer.reading();
    }

    public Front front(int mostHolding, int mostWaiting) {
        return views.front(mostHolding, mostWaiting);
    }

    /** Only the jobs that hold resources, however long the queue is. */
    public Snapshot holding() {
        return views.holding();
    }

    /** With at least these jobs or tasks, however long ago they ended. */
    public Snapshot snapshot(JobRef named) {
        return views.snapshot(named);
    }

    public Snapshot snapshot(JobFilter filter) {
        return views.snapshot(filter);
    }

    public List<Rejection> control(Actor actor, List<JobRef> jobs, Control control) {
        return Slices.of(jobs, control, this).stream()
                .flatMap(slice -> change(actor, changes -> changes.control(slice, control)).stream())
                .toList();
    }

    /** Runs one of the {@link Changes} on the engine's thread, and returns once it is durable. */
    public List<Rejection> change(Actor actor, Function<Changes, List<Rejection>> change) {
        return loop.change(() -> {
            pace.hurry();
            return change.apply(new Changes(controller, now(), actor));
        });
    }

    /** Drains, resumes or reserves nodes. The change sees the queue as it is, and may throw a {@link Problem}. */
    public Upkeep changeUpkeep(Actor actor, Function<Snapshot, Upkeep> change) {
        actor.requireAdministrator("drain, resume or reserve nodes and devices");
        return loop.change(() -> {
            pace.hurry();
            controller.setUpkeep(change.apply(views.unfinished(JobFilter.UNFINISHED)), now());
            return controller.upkeep();
        });
    }

    /** Reads the site afresh. Jobs keep what they hold. */
    public Site reconfigure(Actor actor) {
        actor.requireAdministrator("have the settings read again");
        setting.sites().reload();
        confiner.review();
        pruner.hurry();
        return loop.change(() -> {
            pace.hurry();
            controller.setSite(setting.site());
            staging.stage(now());
            return controller.site();
        });
    }

    public CompletableFuture<Progress> progress(JobId job, @Nullable Progress seen) {
        var next = new CompletableFuture<Progress>();
        loop.post(() -> {
            pace.hurry();
            watchers.add(job, seen, next);
        });
        return next;
    }

    private void begin() {
        disk.requireInPlace();
        gate.look();
        timekeeper.follow(now());
    }

    private void settle() {
        background.endThoseDue(now());
        controller.advance(now());
        followDevices();
        gate.drainOrResume(now());
        if (controller.needsPlan() && pace.rest().isZero()) {
            pace.run(controller.size() + controller.site().nodes().size(), this::schedule);
        }
        stored.saveUpkeep(controller);
        stored.saveLedger(controller);
        sweeper.sweep(now());
        table.uncommitted().forEach(shepherds::prepare);
        committed = background.takeOwn(table.commit());
        hasJobs = controller.size() > background.count();
    }

    private void schedule() {
        Instant now = now();
        odometer.time(() -> controller.schedule(now, shepherds.boot(), Timekeeper.anchor(now)));
    }

    private void followDevices() {
        Site site = setting.site();
        if (!site.equals(controller.site())) {
            controller.setSite(site);
        }
        Upkeep upkeep = controller.upkeep();
        List<Outage> outages = strays.addTo(devices.outages(site, upkeep.outages(), controller.size() > 0, now()));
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
        odometer.note(committed.changes());
        watchers.answer(id -> find(id).map(this::progressOf));
        mailer.act(committed, now());
        sweeper.note(committed, now());
        checkpoints.follow();
    }

    /** How long the loop may sleep if nothing happens; empty for ever. */
    private Optional<Duration> patience() {
        Stream<Duration> alarms = Stream.of(controller.nextAlarm(), background.nextAlarm(), mailer.nextAlarm())
                .flatMap(Optional::stream)
                .map(at -> Collections.min(List.of(Duration.between(now(), at), LONGEST_SLEEP)));
        Stream<Duration> pass = controller.needsPlan() ? Stream.of(pace.rest()) : gate.patience().stream();
        Stream<Duration> sweep = sweeper.next().map(at -> Duration.between(now(), at)).stream();
        return Stream.of(alarms, pass, sweep, checkpoints.patience().stream())
                .flatMap(waits -> waits)
                .min(Comparator.naturalOrder());
    }

    /** Any job, even one that has ended. */
    private Optional<Job> find(JobId id) {
        return controller.job(id).or(() -> store.job(id));
    }

    private Progress progressOf(Job job) {
        Set<Integer> ready = job.steps().stream()
                .filter(step -> step.running()
                        && shepherds.of(job, step).filter(Supervision::isReady).isPresent())
                .map(Step::number)
                .collect(Collectors.toSet());
        return new Progress(
                job,
                controller.reason(job, now()).orElse(null),
                ready,
                setting.site().simulated());
    }

    private Instant now() {
        return setting.now();
    }

    private final class StepEvents implements Shepherds.Listener {
        @Override
        public void ended(StepId id, Hook hook, Outcome outcome) {
            loop.post(() -> {
                pace.hurry();
                new HookEnds(controller, setting.user(), now()).ended(id.job(), hook, outcome);
                endedSteps.add(id);
            });
        }

        @Override
        public void ready() {
            if (watchers.areThereAny()) {
                loop.post(() -> {});
            }
        }

        @Override
        public void ended(StepId step, Outcome outcome) {
            loop.post(() -> {
                pace.hurry();
                controller.put(
                        controller.job(step.job()).orElseThrow().stepEnded(step.number(), gate.judge(step, outcome)),
                        now());
                endedSteps.add(step);
            });
        }
    }
}
