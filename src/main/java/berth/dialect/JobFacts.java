package berth.dialect;

import berth.embedded.EmbeddedEngine;
import berth.engine.JobFilter;
import berth.engine.Snapshot;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Reason;
import berth.schedule.Forecast;
import berth.schedule.Priorities;
import berth.slurm.HostList;
import berth.slurm.JobText;
import berth.slurm.RequestText;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Facts about the listed jobs that take other jobs too, or a whole forecast. Each is worked out only if it is asked for. */
public final class JobFacts {
    private final EmbeddedEngine engine;
    private final Snapshot snapshot;
    private final List<Job> listed;
    private final Priorities priorities;
    private @Nullable Map<JobId, Forecast.Estimate> estimates;
    private @Nullable Set<JobId> awaitedArrays;
    private @Nullable Associations associations;

    public JobFacts(EmbeddedEngine engine, Snapshot snapshot, List<Job> listed) {
        this.engine = engine;
        this.snapshot = snapshot;
        this.listed = listed;
        this.priorities = snapshot.priorities();
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    public long priority(Job job) {
        return priorities.of(job);
    }

    public int associationId(Job job) {
        if (associations == null) {
            associations = new Associations(snapshot);
        }
        return associations.idOf(job);
    }

    public String reason(Job job) {
        return JobText.reason(job, snapshot.reasonFor(job));
    }

    public Optional<Instant> eligible(Job job) {
        return RequestText.eligible(job, snapshot.reasonFor(job));
    }

    public Optional<Instant> start(Job job) {
        if (job.state() != JobState.PENDING) {
            return JobText.start(job);
        }
        return estimate(job)
                .map(Forecast.Estimate::start)
                .or(() -> Optional.ofNullable(job.request().queueing().begin()).filter(snapshot.taken()::isBefore));
    }

    public Optional<Instant> end(Job job) {
        return job.state() == JobState.PENDING
                ? start(job)
                        .flatMap(start -> job.demand().timeLimit().duration().map(start::plus))
                : JobText.end(job);
    }

    /** As on Slurm, only a job that waits for nothing but its turn has nodes in view. */
    public Optional<String> nodes(Job job) {
        return snapshot.reasonFor(job)
                .filter(reason -> reason instanceof Reason.Shortage || reason instanceof Reason.Behind)
                .flatMap(_ -> estimate(job))
                .map(estimate -> HostList.fold(estimate.allocation().nodes()));
    }

    /** The jobs that it still waits for. */
    public Optional<String> dependencies(Job job) {
        return RequestText.dependencies(job, this::isArray);
    }

    private boolean isArray(JobId id) {
        if (awaitedArrays == null) {
            List<JobId> awaited = listed.stream()
                    .flatMap(job -> Stream.ofNullable(job.request().queueing().dependencies()))
                    .flatMap(dependencies -> dependencies.jobs().stream().map(JobRef::id))
                    .toList();
            awaitedArrays = engine.snapshot(JobFilter.only(awaited)).jobs().stream()
                    .filter(job -> job.array() != null)
                    .map(Job::family)
                    .collect(Collectors.toSet());
        }
        return awaitedArrays.contains(id);
    }

    private Optional<Forecast.Estimate> estimate(Job job) {
        if (estimates == null) {
            estimates = engine.snapshot(JobFilter.UNFINISHED).forecast(listed);
        }
        return Optional.ofNullable(estimates.get(job.id()));
    }
}
