package berth.embedded.sampling;

import static java.util.Objects.requireNonNull;

import berth.embedded.EventLoop;
import berth.embedded.Setting;
import berth.embedded.launch.Shepherds;
import berth.embedded.store.RunId;
import berth.model.Job;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Policy;
import berth.schedule.Controller;
import berth.slurm.Times;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Warns and cancels jobs whose GPUs stay idle, where the site asks for that. Any thread may call it. */
public record IdleGuard(Setting setting, EventLoop loop, Controller controller, Shepherds shepherds) {
    enum Stage {
        QUIET,
        WARNED,
        CANCELLED;

        static Stage of(Policy.IdleGpus policy, Duration idle) {
            return hasLasted(idle, policy.cancelAfter())
                    ? CANCELLED
                    : hasLasted(idle, policy.warnAfter()) ? WARNED : QUIET;
        }

        private static boolean hasLasted(Duration idle, @Nullable Duration limit) {
            return limit != null && idle.isPositive() && idle.compareTo(limit) >= 0;
        }
    }

    /** Does nothing if the run has stopped meanwhile. */
    void enforce(RunId run, Stage stage, Policy.IdleGpus policy) {
        loop.post(() -> controller
                .job(run.job())
                .filter(job -> job.state() == JobState.RUNNING && RunId.of(job).equals(run))
                .ifPresent(job -> {
                    switch (stage) {
                        case QUIET -> {}
                        case WARNED -> warn(job, policy);
                        case CANCELLED -> cancel(job, policy);
                    }
                }));
    }

    private void warn(Job job, Policy.IdleGpus policy) {
        String next = policy.cancelAfter() == null
                ? "if it no longer needs them, end it with: scancel " + JobRef.exactly(job)
                : "this site cancels it at " + Times.full(policy.cancelAfter());
        shepherds.notice(job, "berth: warning: " + idleness(job, requireNonNull(policy.warnAfter())) + "; " + next);
    }

    private void cancel(Job job, Policy.IdleGpus policy) {
        shepherds.notice(
                job,
                "berth: error: " + idleness(job, requireNonNull(policy.cancelAfter()))
                        + ", so this site cancels it; see: berth report " + JobRef.exactly(job));
        Instant now = Instant.ofEpochMilli(setting.clock().millis());
        controller.put(job.cancelled(now), now);
    }

    private static String idleness(Job job, Duration idle) {
        return "job " + JobRef.exactly(job) + " has left its GPUs idle for " + Times.full(idle);
    }
}
