package berth.web.api;

import berth.engine.JobPage;
import berth.engine.JobStatus;
import berth.model.JobState;
import berth.model.Reason;
import berth.slurm.JobText;
import berth.usage.Totals;
import berth.view.Reasons;
import berth.view.SizeJson;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One job or task, or the tasks of an array that wait together.
 *
 * @param job names it in a route
 * @param reason Slurm's word, where {@code why} is for people
 */
record ListedJob(
        String job,
        int tasks,
        String name,
        String user,
        @Nullable String account,
        String partition,
        JobState state,
        boolean held,
        boolean ended,
        @Nullable String reason,
        @Nullable String why,
        @Nullable Integer exitCode,
        @Nullable Integer signal,
        int restarts,
        Instant submitted,
        @Nullable Instant started,
        double elapsedSeconds,
        @Nullable Long timeLimitSeconds,
        SizeJson size,
        @Nullable String nodes,
        String folder) {
    static ListedJob of(JobPage.Entry job, ZoneId zone) {
        JobStatus status = job.status();
        Reason reason = status.reason();
        // A job that never ran has not exited with 0.
        Optional<JobStatus.Exit> exit = Optional.ofNullable(status.end())
                .filter(_ -> job.started() != null)
                .map(JobStatus.End::exit);
        return new ListedJob(
                job.ref().toString(),
                job.ref().tasks() == null ? 1 : job.ref().tasks().size(),
                job.name(),
                job.user(),
                job.account(),
                job.partition(),
                status.state(),
                job.held(),
                status.state().isFinal(),
                reason == null ? null : JobText.reason(reason),
                reason == null ? null : Reasons.cause(reason, status.name(), zone),
                exit.filter(each -> each.signal() == 0)
                        .map(JobStatus.Exit::code)
                        .orElse(null),
                exit.map(JobStatus.Exit::signal).filter(signal -> signal != 0).orElse(null),
                status.restarts(),
                job.submitted(),
                job.started(),
                Totals.seconds(job.elapsed()),
                job.limit().duration().map(Duration::toSeconds).orElse(null),
                SizeJson.of(job.size()),
                status.grant() == null ? null : status.grant().nodes(),
                job.folder());
    }
}
