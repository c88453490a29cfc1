package berth.engine;

import berth.model.Actor;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobState;
import berth.model.Ledger;
import berth.model.Queueing;
import berth.model.Reason;
import berth.model.Site;
import berth.model.Upkeep;
import berth.schedule.Forecast;
import berth.schedule.Priorities;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The site and some of its jobs, by id, at one moment.
 *
 * @param ledger with the running jobs' use so far
 */
public record Snapshot(
        Instant taken, Site site, List<Job> jobs, Map<JobId, Reason> reasons, Upkeep upkeep, Ledger ledger) {
    public Snapshot {
        jobs = List.copyOf(jobs);
        reasons = Collections.unmodifiableMap(reasons);
    }

    public Snapshot withJobs(List<Job> others) {
        return new Snapshot(taken, site, others, reasons, upkeep, ledger);
    }

    public Optional<Reason> reasonFor(Job job) {
        return job.state() == JobState.PENDING ? Optional.ofNullable(reasons.get(job.id())) : Optional.empty();
    }

    /** Keep the result for as many jobs as you have. */
    public Priorities priorities() {
        return new Priorities(site, ledger, taken);
    }

    /** Estimated starts, for these jobs at least where there is one. The snapshot must have all that wait or run. */
    public Map<JobId, Forecast.Estimate> forecast(Collection<Job> wanted) {
        Set<JobId> ids = wanted.stream()
                .filter(job -> job.state() == JobState.PENDING
                        && job.request().queueing().hold() == Queueing.Hold.NONE)
                .map(Job::id)
                .collect(Collectors.toSet());
        return ids.isEmpty() ? Map.of() : Forecast.of(site, upkeep, ledger, jobs, ids, taken);
    }

    /** For a job that is not in the queue. Its dependencies are left out of account, as Slurm leaves them. */
    public Optional<Forecast.Estimate> forecastOf(Job imagined) {
        Job free = imagined.withQueueing(queueing -> queueing.withDependencies(null));
        List<Job> all = Stream.concat(
                        jobs.stream()
                                .filter(job -> job.family().compareTo(free.id()) < 0
                                        && !job.id().equals(free.id())),
                        Stream.of(free))
                .toList();
        return Optional.ofNullable(withJobs(all).forecast(List.of(free)).get(free.id()));
    }

    public Snapshot seenBy(Actor actor) {
        return withJobs(jobs.stream().map(actor::view).toList());
    }
}
