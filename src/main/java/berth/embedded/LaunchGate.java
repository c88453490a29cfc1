package berth.embedded;

import berth.device.Backoff;
import berth.embedded.launch.StepId;
import berth.embedded.store.StateDisk;
import berth.model.Outcome;
import berth.model.Problem;
import berth.model.Step;
import berth.model.Upkeep;
import berth.schedule.Controller;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Drains the nodes for as long as the machine cannot launch a step, because the spool cannot be written or no process can
 * be started. Otherwise each waiting job would take its turn to fail. Only the engine's thread may use it.
 */
final class LaunchGate {
    private static final Pattern SHORTAGE = Pattern.compile("(?s)cannot (start its shepherd|fork): .*");
    private static final Duration LOOK_AGAIN = Duration.ofSeconds(1);

    /** Ends the reason of each drain that is the gate's own. */
    private static final String PASSING = " (resumes by itself)";

    private final Setting setting;
    private final Controller controller;
    private final StateDisk disk;
    private final Backoff pauses = new Backoff(LOOK_AGAIN, Duration.ofMinutes(5));
    private @Nullable String diskFault;
    private @Nullable String shortage;
    private long shortageEndsNanos;

    LaunchGate(Setting setting, Controller controller, StateDisk disk) {
        this.setting = setting;
        this.controller = controller;
        this.disk = disk;
    }

    /** Call at the start of each turn. */
    void look() {
        diskFault = (diskFault == null ? disk.glance() : disk.attempt()).orElse(null);
        if (System.nanoTime() - shortageEndsNanos >= 0) {
            shortage = null;
        }
    }

    /** What room the database has left is kept for the jobs that it has accepted. */
    void requireRoom() {
        if (diskFault != null) {
            throw new Problem(diskFault + "\nfree some space or make it writable, and submit again");
        }
    }

    /** A script that was not launched through no fault of its job's ends as if its node had failed, and so is requeued. */
    Outcome judge(StepId step, Outcome outcome) {
        String failure = outcome.failure();
        if (outcome.cause() != Outcome.Cause.NOT_LAUNCHED || step.number() != Step.BATCH || failure == null) {
            return outcome;
        }
        diskFault = disk.attempt().orElse(null);
        if (diskFault != null) {
            return Outcome.unrecorded(Outcome.Cause.NODE_DOWN, outcome.at(), diskFault);
        }
        if (!SHORTAGE.matcher(failure).matches()) {
            return outcome;
        }
        if (shortage == null) {
            shortage = "job " + step.job() + " " + failure;
            shortageEndsNanos = System.nanoTime() + pauses.next(outcome.at()).toNanos();
        }
        return Outcome.unrecorded(Outcome.Cause.NODE_DOWN, outcome.at(), failure);
    }

    /** Call before each pass of the scheduler. */
    void drainOrResume(Instant now) {
        Upkeep before = controller.upkeep();
        Upkeep after = fault().map(fault -> before.drained(drains(before, fault, now)))
                .orElseGet(() -> before.withDrains(before.drains().stream()
                        .filter(drain -> !drain.reason().endsWith(PASSING))
                        .toList()));
        if (!after.equals(before)) {
            controller.setUpkeep(after, now);
        }
    }

    /** How soon the next turn should come, if nothing else brings one. */
    Optional<Duration> patience() {
        return fault().map(_ -> LOOK_AGAIN);
    }

    private Optional<String> fault() {
        return Optional.ofNullable(diskFault == null ? shortage : diskFault);
    }

    private List<Upkeep.Drain> drains(Upkeep upkeep, String fault, Instant now) {
        return controller.site().nodes().stream()
                .filter(node -> upkeep.drain(node.name()).isEmpty())
                .map(node -> new Upkeep.Drain(node.name(), false, fault + PASSING, setting.user(), now))
                .toList();
    }
}
