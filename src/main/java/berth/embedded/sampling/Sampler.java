package berth.embedded.sampling;

import berth.device.Card;
import berth.device.Reading;
import berth.device.Sweep;
import berth.embedded.Setting;
import berth.embedded.launch.Shepherds;
import berth.embedded.launch.StepId;
import berth.embedded.store.JobTable;
import berth.embedded.store.RunId;
import berth.embedded.store.UseStore;
import berth.model.Device;
import berth.model.Job;
import berth.model.Policy;
import berth.model.Problem;
import berth.os.Heap;
import berth.os.proc.Families;
import berth.usage.Cadence;
import berth.usage.Recorder;
import berth.usage.Recording;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * Records what every running job uses. It hears of jobs from the engine's thread and of GPUs from the monitor's, and
 * reads /proc and writes to the disk on a thread of its own, which sleeps while no job runs. Its lock is never held
 * over either. A job that ends before its first sample costs one entry in a map.
 */
public final class Sampler {
    private final Setting setting;
    private final Shepherds shepherds;
    private final IdleGuard guard;
    private final MemoryWatch memory;
    private final RecordingArchive archive;
    /** Keeps a later recording from being overwritten by an earlier one. */
    private final Object saving = new Object();

    private final Families families = new Families();
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("sampler").daemon().factory());

    private final Map<RunId, SampledRun> runs = new HashMap<>();
    private boolean isTicking;

    /** {@code inherited} are the jobs that an earlier service started. */
    public Sampler(
            Setting setting,
            Collection<Job> inherited,
            Shepherds shepherds,
            IdleGuard guard,
            MemoryWatch memory,
            UseStore store) {
        this.setting = setting;
        this.shepherds = shepherds;
        this.guard = guard;
        this.memory = memory;
        this.archive = new RecordingArchive(store);
        for (Job job : inherited) {
            runs.put(RunId.of(job), new SampledRun(job, stored(job).orElseGet(() -> blank(job)), true));
        }
        keepTicking();
        setting.monitor().listen(this::addSweep);
    }

    /** The last sample of a running job's CPUs and memory. */
    public synchronized Optional<Recorder.Latest> latest(Job job) {
        return Optional.ofNullable(job.run() == null ? null : runs.get(RunId.of(job)))
                .flatMap(run -> run.recorder().latest());
    }

    /**
     * Empty for a run that was never sampled. It is final as soon as the job has ended, though not yet stored. Throws a
     * {@link Problem} if the stored ones cannot be read.
     */
    public Optional<Recording> recording(Job job, boolean withSeries) {
        if (job.elapsed(now()).compareTo(Recorder.SETTLING) < 0) {
            return Optional.empty();
        }
        synchronized (this) {
            SampledRun run = runs.get(RunId.of(job));
            if (run != null) {
                return Optional.of(run.recorder().recording(job.elapsed(now()), withSeries));
            }
        }
        return archive.find(RunId.of(job), withSeries);
    }

    /** Stores what it has, for the next service to go on from. */
    public void save() {
        save(_ -> true);
    }

    public synchronized void note(JobTable.Turn turn) {
        turn.retired().forEach(this::note);
        turn.changes().forEach(change -> note(change.after()));
        keepTicking();
    }

    private void note(Job job) {
        if (job.run() == null) {
            return;
        }
        RunId id = RunId.of(job);
        SampledRun run = runs.get(id);
        if (run == null) {
            if (job.state().holdsResources()) {
                runs.put(id, new SampledRun(job, blank(job), false));
            }
        } else if (job.state().isFinal() && run.recorder().reached().isZero()) {
            runs.remove(id);
        } else {
            run.update(job);
        }
    }

    /** The service must start, and look after its jobs, whatever has become of their recordings. */
    private Optional<Recording> stored(Job job) {
        try {
            return archive.find(RunId.of(job), true);
        } catch (Problem unreadable) {
            System.getLogger("berth").log(System.Logger.Level.WARNING, unreadable.getMessage());
            return Optional.empty();
        }
    }

    private Recording blank(Job job) {
        return Recording.blank(setting.site().simulated() ? List.of() : SampledRun.gpusOf(job));
    }

    private synchronized void addSweep(Sweep sweep) {
        var holders = new HashMap<String, List<SampledRun>>();
        List<SampledRun> running = running();
        for (SampledRun run : running) {
            for (Device device : run.share().devices()) {
                holders.computeIfAbsent(device.id(), _ -> new ArrayList<>()).add(run);
            }
        }
        for (Card card : sweep.inventory().cards()) {
            Reading reading = sweep.readings().get(card.id());
            List<SampledRun> sharers = holders.getOrDefault(card.id(), List.of());
            if (reading != null) {
                Duration trust = setting.monitor().trust(card.device().maker());
                sharers.forEach(run -> run.addGpu(sweep.taken(), run.partOf(card, reading, trust, sharers)));
                running.forEach(run -> run.watch(sweep.taken(), card, reading));
            }
        }
    }

    private synchronized void keepTicking() {
        if (!isTicking && !runs.isEmpty()) {
            isTicking = true;
            Instant now = now();
            Duration youngest = running().stream()
                    .map(run -> run.elapsed(now))
                    .min(Comparator.naturalOrder())
                    .orElse(ChronoUnit.FOREVER.getDuration());
            var _ = thread.schedule(this::tick, Cadence.betweenSamples(youngest).toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private void tick() {
        try {
            sampleProcesses();
            guardIdleGpus();
            save(SampledRun::isDueForSaving);
            Heap.tidy();
        } catch (RuntimeException bug) {
            System.getLogger("berth").log(System.Logger.Level.ERROR, "a round of sampling failed", bug);
        } finally {
            synchronized (this) {
                isTicking = false;
                keepTicking();
            }
        }
    }

    private void sampleProcesses() {
        Map<Long, StepId> steps = shepherds.byPid();
        var found = new HashMap<StepId, Families.Use>();
        families.read(steps.keySet()).forEach((pid, use) -> found.put(steps.get(pid), use));
        runningJobs().forEach(job -> memory.review(job, found));
        Instant now = now();
        synchronized (this) {
            running().forEach(run -> run.addProcesses(now, found));
        }
    }

    private void guardIdleGpus() {
        Policy.IdleGpus policy = setting.site().policy().idleGpus();
        if (policy != null) {
            synchronized (this) {
                runs.forEach((id, run) ->
                        run.judgeIdleness(policy, now()).ifPresent(stage -> guard.enforce(id, stage, policy)));
            }
        }
    }

    /** A run that has ended is let go only once the archive has it. */
    private void save(Predicate<SampledRun> isDue) {
        synchronized (saving) {
            var due = new HashMap<RunId, Recording>();
            var ended = new ArrayList<RunId>();
            synchronized (this) {
                runs.forEach((id, run) -> {
                    if (isDue.test(run) && run.recorder().reached().isPositive()) {
                        due.put(id, run.takeForSaving(now()));
                    }
                    if (run.hasEnded()) {
                        ended.add(id);
                    }
                });
            }
            archive.keep(due, now());
            synchronized (this) {
                ended.forEach(runs::remove);
            }
        }
    }

    private synchronized List<Job> runningJobs() {
        return running().stream().map(SampledRun::job).toList();
    }

    private List<SampledRun> running() {
        return runs.values().stream().filter(run -> !run.hasEnded()).toList();
    }

    private Instant now() {
        return setting.clock().instant();
    }
}
