package berth.embedded.sampling;

import static java.util.Objects.requireNonNull;

import berth.device.Card;
import berth.device.Reading;
import berth.embedded.Timekeeper;
import berth.embedded.launch.StepId;
import berth.model.Job;
import berth.model.JobState;
import berth.model.Outcome;
import berth.model.Policy;
import berth.model.Share;
import berth.model.Step;
import berth.os.proc.Families;
import berth.usage.Cadence;
import berth.usage.GpuUse;
import berth.usage.Observation;
import berth.usage.Recorder;
import berth.usage.Recording;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A run that is being recorded, or whose recording has yet to be stored. {@link Sampler}'s lock guards it. */
final class SampledRun {
    private final Recorder recorder;
    private Job job;

    /** The last reading of each step, which stands from when its shepherd goes until its end is known. */
    private final Map<Integer, Families.Use> steps = new HashMap<>();

    /** The steps that an earlier service started, and that have not been found again yet. */
    private final Set<Integer> missing = new HashSet<>();

    private Set<Long> pids = Set.of();
    private Duration saved;
    private IdleGuard.Stage idleStage = IdleGuard.Stage.QUIET;

    SampledRun(Job job, Recording earlier, boolean inherited) {
        this.job = job;
        this.recorder = new Recorder(earlier);
        this.saved = earlier.reached();
        if (inherited) {
            runningSteps().forEach(step -> missing.add(step.number()));
        }
    }

    /** One for each GPU that a job holds, as before any sample. */
    static List<GpuUse> gpusOf(Job job) {
        return job.allocation().orElseThrow().shares().stream()
                .flatMap(share -> share.devices().stream()
                        .map(device -> GpuUse.unmeasured(share.node(), device, share.shards() > 0)))
                .toList();
    }

    Job job() {
        return job;
    }

    Recorder recorder() {
        return recorder;
    }

    /** Real devices are all on one node. */
    Share share() {
        return job.allocation().orElseThrow().first();
    }

    void update(Job next) {
        job = next;
    }

    boolean hasEnded() {
        return job.state().isFinal();
    }

    /** {@code holders} are all the runs that hold the card. */
    Observation partOf(Card card, Reading reading, Duration trust, List<SampledRun> holders) {
        if (share().shards() == 0) {
            return Observation.ofWhole(card, reading, trust);
        }
        List<Set<Long>> neighbours = holders.stream()
                .filter(other -> !other.equals(this))
                .map(other -> other.pids)
                .toList();
        return Observation.ofShard(card, reading, trust, pids, neighbours);
    }

    void addGpu(Instant at, Observation seen) {
        // A job that ended while no service ran must not be charged with what its GPUs have done since.
        if (missing.isEmpty()) {
            List<Integer> holders = runningSteps()
                    .filter(step -> step.number() != job.steps().getFirst().number())
                    .filter(step -> step.allocation().first().devices().stream()
                            .anyMatch(device -> device.id().equals(seen.card().id())))
                    .map(Step::number)
                    .toList();
            recorder.addGpu(elapsed(at), seen, holders);
        }
    }

    /** Takes a reading of any card, for what it shows beside the run's use of its own. */
    void watch(Instant at, Card card, Reading reading) {
        if (missing.isEmpty()) {
            recorder.watch(elapsed(at), card, reading, pids);
        }
    }

    /** {@code found} has the steps whose shepherds are there. */
    void addProcesses(Instant at, Map<StepId, Families.Use> found) {
        Set<Integer> running = runningSteps().map(Step::number).collect(Collectors.toSet());
        steps.keySet().retainAll(running);
        missing.retainAll(running);
        var resident = new HashMap<Integer, Long>();
        var processes = new HashSet<Long>();
        for (int number : running) {
            Families.Use use = found.get(new StepId(job.id(), job.restarts(), number));
            if (use != null) {
                steps.put(number, use);
                missing.remove(number);
                resident.put(number, use.residentBytes());
                processes.addAll(use.pids());
            }
        }
        pids = processes;
        if (missing.isEmpty() && !processes.isEmpty()) {
            Duration ofEndedSteps = job.usage().map(Outcome.Usage::cpu).orElse(Duration.ZERO);
            Duration cpu = steps.values().stream().map(Families.Use::cpu).reduce(ofEndedSteps, Duration::plus);
            recorder.addHost(elapsed(at), cpu, resident);
        }
    }

    /** Returns what the site's policy now calls for, if that has not been done for this spell of idleness. */
    Optional<IdleGuard.Stage> judgeIdleness(Policy.IdleGpus policy, Instant now) {
        Duration idle = recorder.idleFor(elapsed(now));
        IdleGuard.Stage stage = IdleGuard.Stage.of(policy, idle);
        if (stage == idleStage || job.state() != JobState.RUNNING) {
            return Optional.empty();
        }
        idleStage = stage;
        if (stage == IdleGuard.Stage.CANCELLED) {
            recorder.noteCancelledAfterIdle(requireNonNull(policy.cancelAfter()));
        }
        return Optional.of(stage);
    }

    boolean isDueForSaving() {
        return hasEnded() || idleStage == IdleGuard.Stage.CANCELLED || Cadence.isSaveDue(saved, recorder.reached());
    }

    Recording takeForSaving(Instant now) {
        saved = recorder.reached();
        return recorder.recording(elapsed(now), true);
    }

    /** The engine may not have seen yet that the time of day has jumped. */
    Duration elapsed(Instant at) {
        return job.elapsed(at.minus(Timekeeper.jumpSince(requireNonNull(job.run()))));
    }

    private Stream<Step> runningSteps() {
        return job.steps().stream().filter(Step::running);
    }
}
