package berth.embedded.launch;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import berth.embedded.Setting;
import berth.model.Hook;
import berth.model.Job;
import berth.model.JobState;
import berth.model.Outcome;
import berth.model.Text;
import berth.os.Libc;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Runs each prolog and epilog that a committed job waits for. Each has a shepherd, as a step does, and so outlives the
 * service, keeps its time limit, leaves no process behind and runs once. Only the engine's thread may call it.
 */
final class HookRuns {
    /** Called on other threads. */
    interface Listener {
        void ended(StepId id, Hook hook, Outcome outcome);
    }

    private final Setting setting;
    private final Spool spool;
    private final String boot;
    private final Map<StepId, Claim.Holder> found;
    private final Listener listener;
    private final Set<StepId> supervised = new HashSet<>();

    /** {@code found} are the shepherds that were there when the service started. */
    HookRuns(Setting setting, Spool spool, String boot, Map<StepId, Claim.Holder> found, Listener listener) {
        this.setting = setting;
        this.spool = spool;
        this.boot = boot;
        this.found = found;
        this.listener = listener;
    }

    /** Safe to repeat. {@code inherited} is for a job that an earlier service left. */
    void act(Job job, boolean inherited) {
        job.runningHook().filter(hook -> supervised.add(StepId.of(job, hook))).ifPresent(hook -> {
            StepId id = StepId.of(job, hook);
            Thread.ofPlatform().name("hook-" + id).daemon().start(() -> {
                Outcome outcome = seeThrough(job, hook, inherited);
                log(job, hook, outcome);
                listener.ended(id, hook, outcome);
            });
        });
    }

    void forget(StepId id) {
        supervised.remove(id);
    }

    /** An epilog cleans up, so one that a shutdown cut short is run again. A prolog from before a restart is void. */
    private Outcome seeThrough(Job job, Hook hook, boolean inherited) {
        StepId id = StepId.of(job, hook);
        boolean sameBoot = requireNonNull(job.run()).boot().equals(boot) || found.containsKey(id);
        if (hook == Hook.PROLOG && !sameBoot) {
            return Outcome.unrecorded(Outcome.Cause.NODE_DOWN, setting.now(), "the machine restarted");
        }
        Outcome outcome = attempt(job, hook, inherited, sameBoot);
        if (hook == Hook.EPILOG && outcome.cause() == Outcome.Cause.NODE_DOWN) {
            spool.remove(id);
            return attempt(job, hook, false, true);
        }
        return outcome;
    }

    private Outcome attempt(Job job, Hook hook, boolean inherited, boolean sameBoot) {
        StepId id = StepId.of(job, hook);
        String program = setting.site().policy().hooks().programs().get(hook);
        Instant now = setting.now();
        if (program == null && !spool.wasLaunched(id)) {
            // It has been taken out of the settings since the job started.
            return new Outcome(Outcome.Cause.EXITED, 0, 0, now, null, null);
        }
        var clock = new Endings.Clock(
                now.plus(setting.site().policy().hooks().timeLimit()).toEpochMilli(), 0, 0, false, 0);
        var supervision = new Supervision(setting, spool, id, clock, () -> {}, () -> {});
        supervision.noteCommitted();
        Supervision.Spec spec = () -> {
            HookPrograms.check(hook, requireNonNull(program), setting.user());
            return new HookSpecs(setting, spool).write(job, hook, program, clock);
        };
        Claim claim = Claim.of(setting, job, id);
        ProcessHandle process =
                Optional.ofNullable(found.get(id)).map(Claim.Holder::shepherd).orElse(null);
        return inherited ? supervision.adopt(sameBoot, process, claim, spec) : supervision.launch(claim, spec);
    }

    private void log(Job job, Hook hook, Outcome outcome) {
        String subject = "the " + hook.word() + " of job " + job.id();
        System.Logger log = System.getLogger("berth");
        spool.endOfOutput(StepId.of(job, hook))
                .ifPresent(text -> log.log(
                        System.Logger.Level.INFO,
                        subject + " printed:\n"
                                + text.lines()
                                        .map(line -> "  " + Text.printable(line))
                                        .collect(joining("\n"))));
        if (outcome.jobState() != JobState.COMPLETED) {
            log.log(System.Logger.Level.WARNING, subject + " failed: " + fault(outcome));
        }
    }

    private static String fault(Outcome outcome) {
        if (outcome.cause() == Outcome.Cause.TIMED_OUT) {
            return "it ran past prolog_epilog_timeout_seconds";
        }
        if (outcome.failure() != null) {
            return outcome.failure();
        }
        return outcome.signal() == 0 ? "it exited with " + outcome.exitCode() : Libc.signalName(outcome.signal());
    }
}
