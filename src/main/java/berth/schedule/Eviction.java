package berth.schedule;

import static java.util.Objects.requireNonNull;

import berth.model.Control;
import berth.model.Job;
import berth.model.JobState;
import berth.model.Partition;
import berth.model.Request;
import berth.model.Site;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** What becomes of a job that has been preempted. */
record Eviction(Site site, Job victim) {
    private static final int SIGTERM = 15;

    /** It gets the signal that it asked for, or else if it has a grace time TERM in its steps. */
    Job begun(Journal journal, Instant now) {
        Duration grace = partition().orElseThrow().grace();
        Request.Warning warning = victim.request().warning();
        if (warning != null || !grace.isZero()) {
            journal.signal(
                    victim,
                    new Control.Signal(
                            warning == null ? SIGTERM : warning.signal(),
                            warning != null && warning.toBatchShell()
                                    ? Control.Signal.Recipients.BATCH_SHELL
                                    : Control.Signal.Recipients.STEPS));
        }
        Job warned = victim.withRun(requireNonNull(victim.run()).withEviction(now.plus(grace)))
                .withFate(fate());
        return grace.isZero() ? warned.stopped(fate()) : warned;
    }

    /** Once its grace is over. */
    Job completed() {
        return victim.stopped(fate());
    }

    private Job.Fate fate() {
        boolean cancels = partition()
                .filter(own -> own.preemption() == Partition.Preemption.CANCEL)
                .isPresent();
        return new Job.Fate(JobState.PREEMPTED, !cancels && victim.mayBeRequeued());
    }

    private Optional<Partition> partition() {
        return site.partition(victim.demand().partition());
    }
}
