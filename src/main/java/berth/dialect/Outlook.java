package berth.dialect;

import berth.embedded.EmbeddedEngine;
import berth.engine.JobFilter;
import berth.engine.Snapshot;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobState;
import berth.model.Reason;
import berth.schedule.Forecast;
import berth.slurm.HostList;
import berth.slurm.JobText;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** When and where the listed jobs will run. A forecast plays the whole queue forward, so it is made only if asked for. */
final class Outlook {
    private final EmbeddedEngine engine;
    private final Snapshot snapshot;
    private final List<Job> listed;
    private @Nullable Map<JobId, Forecast.Estimate> estimates;

    Outlook(EmbeddedEngine engine, Snapshot snapshot, List<Job> listed) {
        this.engine = engine;
        this.snapshot = snapshot;
        this.listed = listed;
    }

    Optional<Instant> start(Job job) {
        if (job.state() != JobState.PENDING) {
            return JobText.start(job);
        }
        return estimate(job)
                .map(Forecast.Estimate::start)
                .or(() -> Optional.ofNullable(job.request().queueing().begin()).filter(snapshot.taken()::isBefore));
    }

    Optional<Instant> end(Job job) {
        return job.state() == JobState.PENDING
                ? start(job)
                        .flatMap(start -> job.demand().timeLimit().duration().map(start::plus))
                : JobText.end(job);
    }

    /** As on Slurm, only a job that waits for nothing but its turn has nodes in view. */
    Optional<String> nodes(Job job) {
        return snapshot.reasonFor(job)
                .filter(reason -> reason instanceof Reason.Shortage || reason instanceof Reason.Behind)
                .flatMap(_ -> estimate(job))
                .map(estimate -> HostList.fold(estimate.allocation().nodes()));
    }

    private Optional<Forecast.Estimate> estimate(Job job) {
        if (estimates == null) {
            estimates = engine.snapshot(JobFilter.UNFINISHED).forecast(listed);
        }
        return Optional.ofNullable(estimates.get(job.id()));
    }
}
