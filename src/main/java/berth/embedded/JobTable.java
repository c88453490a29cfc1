package berth.embedded;

import berth.engine.JobFilter;
import berth.model.Job;
import berth.model.JobId;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The jobs that wait or run. Every change also goes to the store, and is durable after {@link #commit}. */
final class JobTable {
    private final Store store;
    private final NavigableMap<JobId, Job> waiting = new TreeMap<>();
    private final NavigableMap<JobId, Job> holding = new TreeMap<>();
    private Map<JobId, Job> changed = new LinkedHashMap<>();
    private JobId lastId;

    JobTable(Store store) {
        this.store = store;
        this.lastId = store.lastId();
        store.jobs(JobFilter.UNFINISHED).forEach(this::index);
    }

    JobId nextId() {
        lastId = lastId.next();
        return lastId;
    }

    Collection<Job> waiting() {
        return waiting.values();
    }

    Collection<Job> holding() {
        return holding.values();
    }

    boolean isEmpty() {
        return waiting.isEmpty() && holding.isEmpty();
    }

    boolean hasChanges() {
        return !changed.isEmpty();
    }

    Optional<Job> unfinished(JobId id) {
        return Optional.ofNullable(holding.getOrDefault(id, waiting.get(id)));
    }

    /** Oldest first. Empty {@code ids} means all. */
    List<Job> unfinished(Set<JobId> ids) {
        Stream<Job> jobs = ids.isEmpty()
                ? Stream.concat(holding().stream(), waiting().stream())
                : ids.stream().flatMap(id -> unfinished(id).stream());
        return jobs.sorted(Comparator.comparing(Job::id)).toList();
    }

    /** Any job, even one that has ended. */
    Optional<Job> find(JobId id) {
        return unfinished(id)
                .or(() -> store.jobs(JobFilter.only(List.of(id))).stream().findFirst());
    }

    void put(Job job) {
        store.save(job, unfinished(job.id()).map(Job::steps).orElse(List.of()));
        index(job);
        changed.put(job.id(), job);
    }

    /** Returns the jobs that have changed since the last commit. */
    Collection<Job> commit() {
        store.commit();
        Collection<Job> committed = changed.values();
        changed = new LinkedHashMap<>();
        return committed;
    }

    private void index(Job job) {
        waiting.remove(job.id());
        holding.remove(job.id());
        if (!job.state().isFinal()) {
            (job.state().holdsResources() ? holding : waiting).put(job.id(), job);
        }
    }
}
