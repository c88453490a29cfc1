package berth.embedded.launch;

import static java.util.Objects.requireNonNull;

import berth.confine.Confiner;
import berth.embedded.Setting;
import berth.embedded.store.Store;
import berth.model.Backdrop;
import berth.model.Control;
import berth.model.Job;
import berth.model.JobState;
import berth.model.Outcome;
import berth.model.Problem;
import berth.model.Program;
import berth.model.Step;
import berth.os.Libc;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Makes the running processes match the committed jobs. Only the engine's thread may change anything through it. */
public final class Shepherds {
    /** Called on other threads. */
    public interface Listener extends HookRuns.Listener {
        /** A step has become {@linkplain Supervision#isReady ready}. */
        void ready();

        void ended(StepId step, Outcome outcome);
    }

    private final Setting setting;
    private final Store store;
    private final Confiner confiner;
    private final Listener listener;
    private final Spool spool;
    private final Environments environments;
    private final LaunchSpecs specs;
    private final String boot;
    private final HookRuns hooks;

    /** The shepherds that were there when the service started. */
    private final Map<StepId, Claim.Holder> found;

    private final Map<StepId, Supervision> supervised = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("step-", 0).daemon().factory());

    public Shepherds(
            Setting setting, Store store, Map<StepId, Claim.Holder> found, Confiner confiner, Listener listener)
            throws IOException {
        this.found = found;
        this.setting = setting;
        this.store = store;
        this.confiner = confiner;
        this.listener = listener;
        this.spool = new Spool(setting.spool());
        this.environments = new Environments(setting);
        var names = new NodeNames(setting);
        this.specs = new LaunchSpecs(setting, spool, environments, names);
        threads.execute(names::means);
        this.boot = setting.machine().boot();
        this.hooks = new HookRuns(setting, spool, boot, found, listener);
    }

    public String boot() {
        return boot;
    }

    public Spool spool() {
        return spool;
    }

    public String socketOf(StepId step) {
        return spool.socket(step);
    }

    /** Takes over the steps that an earlier service left. */
    public void adopt(Collection<Job> jobs) throws IOException {
        Stream<StepId> known = jobs.stream().flatMap(StepId::running);
        spool.keepOnly(Stream.concat(known, found.keySet().stream()).toList());
        jobs.forEach(job -> act(job, true));
    }

    /** For a job whose change is about to be committed: its launch specs are made while the disk is waited for. */
    public void prepare(Job job) {
        if (job.state() == JobState.RUNNING && !job.awaitsProlog() && !Backdrop.includes(job)) {
            for (Step step : job.steps()) {
                if (step.running() && of(job, step).isEmpty()) {
                    supervise(job, step, false);
                }
            }
        }
    }

    /** For a committed job. Safe to repeat. */
    public void act(Job job) {
        act(job, false);
    }

    public void signal(Job job, Control.Signal signal) {
        boolean wholeFamily = signal.recipients() != Control.Signal.Recipients.BATCH_SHELL;
        for (Step step : job.steps()) {
            boolean wanted = switch (signal.recipients()) {
                case STEPS -> step.isNumbered();
                case BATCH_SHELL -> step.number() == Step.BATCH;
                case EVERYTHING -> true;
            };
            of(job, step)
                    .filter(_ -> wanted)
                    .ifPresent(supervision -> supervision.signal(signal.number(), wholeFamily));
        }
    }

    /** Sends the step's processes this signal now, and KILL after the site's wait. */
    public void cancel(Job job, Step step, int signal) {
        of(job, step)
                .ifPresent(it -> it.cancel(
                        Endings.cancel(job, step, signal, setting.site().killWait())));
    }

    /** Prints a line where the job's owner will see it: in its error output, or at salloc's terminal. */
    public void notice(Job job, String line) {
        of(job, job.steps().getFirst()).ifPresent(main -> main.notice(line + "\n"));
    }

    /** The steps whose shepherds are there, by each shepherd's pid. Any thread may call it. */
    public Map<Long, StepId> byPid() {
        var steps = new HashMap<Long, StepId>();
        supervised.forEach((step, supervision) -> supervision.shepherdPid().ifPresent(pid -> steps.put(pid, step)));
        return steps;
    }

    /** Empty unless the step runs. */
    public Optional<Supervision> of(Job job, Step step) {
        return Optional.ofNullable(supervised.get(StepId.of(job, step)));
    }

    public Environments environments() {
        return environments;
    }

    /** Call once the step's end is committed: until then its record is the only proof. */
    public void forget(StepId step) {
        hooks.forget(step);
        supervised.remove(step);
        threads.execute(() -> spool.remove(step));
    }

    /** The script comes last, or its TERM would reach each srun before that step had learnt why it ends. */
    private void act(Job job, boolean inherited) {
        hooks.act(job, inherited);
        if (job.awaitsProlog()) {
            return;
        }
        for (Step step : job.steps().reversed()) {
            if (step.running()) {
                Supervision supervision = of(job, step).orElseGet(() -> supervise(job, step, inherited));
                supervision.setClock(Endings.clock(job, step));
                if (job.state() == JobState.COMPLETING && !supervision.isCancelled()) {
                    cancel(job, step, Libc.SIGTERM);
                }
                supervision.noteCommitted();
            }
        }
    }

    private Supervision supervise(Job job, Step step, boolean inherited) {
        var supervision = new Supervision(
                setting,
                spool,
                StepId.of(job, step),
                Endings.clock(job, step),
                listener::ready,
                () -> confiner.close(job, step));
        supervised.put(StepId.of(job, step), supervision);
        Supplier<Program> program = store.programs().find(job, step.key()).orElse(() -> {
            throw new Problem("its script has been lost from the database; submit it again");
        });
        Supervision.Spec spec = () -> specs.write(job, step, program.get(), confiner.open(job, step));
        boolean sameBoot = requireNonNull(job.run()).boot().equals(boot);
        Claim claim = Claim.of(setting, job, StepId.of(job, step));
        Claim.Holder holder = found.get(claim.step());
        ProcessHandle process = holder == null ? null : holder.shepherd();
        threads.execute(() -> {
            Outcome outcome =
                    inherited ? supervision.adopt(sameBoot, process, claim, spec) : supervision.launch(claim, spec);
            confiner.close(job, step);
            listener.ended(claim.step(), outcome);
        });
        return supervision;
    }
}
