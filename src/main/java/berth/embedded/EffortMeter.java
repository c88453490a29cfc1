package berth.embedded;

import berth.embedded.store.JobTable;
import berth.engine.SchedulerStats;
import berth.model.JobState;
import java.time.Duration;
import java.util.Collection;

/** Counts the scheduler's work. */
final class EffortMeter {
    private long passes;
    private long nanosInPasses;
    private long nanosInLastPass;
    private long jobsStarted;

    void time(Runnable pass) {
        long began = System.nanoTime();
        pass.run();
        count(System.nanoTime() - began);
    }

    synchronized void note(Collection<JobTable.Change> changes) {
        for (JobTable.Change change : changes) {
            boolean ranBefore = change.before() != null && change.before().state() == JobState.RUNNING;
            if (change.after().state() == JobState.RUNNING && !ranBefore) {
                jobsStarted++;
            }
        }
    }

    synchronized SchedulerStats reading() {
        return new SchedulerStats(
                passes,
                Duration.ofNanos(nanosInPasses),
                passes == 0 ? null : Duration.ofNanos(nanosInLastPass),
                jobsStarted);
    }

    private synchronized void count(long nanos) {
        passes++;
        nanosInPasses += nanos;
        nanosInLastPass = nanos;
    }
}
