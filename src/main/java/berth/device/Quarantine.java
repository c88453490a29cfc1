package berth.device;

import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * One vendor's devices that hung or crashed a probe. The next probes leave them alone. Each is tried now and then by a
 * probe of its own, on a thread of its own, so that a relapse costs the other devices nothing.
 */
final class Quarantine {
    interface Launcher {
        Probe launch(ProbeScope scope) throws Probe.Failure;
    }

    private static final class Case {
        final String reason;

        /** The last to ask about it, which may be stuck in the kernel. */
        Probe probe;

        Deadline nextTrial;
        boolean onTrial;
        boolean cleared;

        Case(String reason, Probe probe, Deadline nextTrial) {
            this.reason = reason;
            this.probe = probe;
            this.nextTrial = nextTrial;
        }
    }

    private final Map<String, Case> cases = new HashMap<>();

    /** They outlast the cases, so that a device that passes its trials and then relapses is tried ever less often. */
    private final Map<String, Backoff> pauses = new HashMap<>();

    /** Returns whether the failure of this probe is blamed on a device that was not in quarantine yet. */
    synchronized boolean admit(Probe probe, Probe.Failure failure) {
        String key = failure.key;
        if (key == null || cases.containsKey(key)) {
            return false;
        }
        cases.put(key, new Case(failure.getMessage(), probe, pause(key)));
        return true;
    }

    /** For the next probe, which takes back those that have passed a trial. */
    synchronized ProbeScope scope() {
        cases.values().removeIf(each -> each.cleared);
        return ProbeScope.allBut(
                cases.entrySet().stream().collect(Collectors.toMap(Map.Entry::getKey, each -> each.getValue().reason)));
    }

    synchronized boolean hasCleared() {
        return cases.values().stream().anyMatch(each -> each.cleared);
    }

    synchronized boolean explains(String fault) {
        return cases.values().stream().anyMatch(each -> each.reason.equals(fault));
    }

    synchronized void startTrials(Launcher launcher) {
        cases.forEach((key, each) -> {
            if (!each.onTrial && !each.cleared && each.nextTrial.hasPassed() && !each.probe.lingers()) {
                try {
                    Probe probe = launcher.launch(ProbeScope.trialOf(key));
                    each.probe = probe;
                    each.onTrial = true;
                    Thread.ofPlatform().daemon().name("trial").start(() -> conclude(key, each, answers(probe)));
                } catch (Probe.Failure notStarted) {
                    each.nextTrial = pause(key);
                }
            }
        });
    }

    /** A trial that is cut short has failed. */
    synchronized void endTrials() {
        cases.values().stream().filter(each -> each.onTrial).forEach(each -> each.probe.kill());
    }

    /** For when devices have come or gone, so that the keys may now be those of others. */
    synchronized void forget() {
        endTrials();
        cases.clear();
    }

    private static boolean answers(Probe probe) {
        try {
            var _ = probe.inventory(ProbeSupervisor.TIME_TO_LIST);
            var _ = probe.read(EnumSet.allOf(Metric.class), ProbeSupervisor.TIME_TO_READ);
            return true;
        } catch (Probe.Failure relapse) {
            return false;
        } finally {
            probe.kill();
        }
    }

    private synchronized void conclude(String key, Case tried, boolean passed) {
        tried.onTrial = false;
        tried.cleared = passed;
        if (!passed) {
            tried.nextTrial = pause(key);
        }
    }

    private Deadline pause(String key) {
        return Deadline.in(pauses.computeIfAbsent(key, _ -> new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(1)))
                .next(Instant.now()));
    }
}
