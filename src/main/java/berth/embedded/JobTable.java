package berth.embedded;

import static java.util.Objects.requireNonNull;

import berth.engine.JobFilter;
import berth.model.Job;
import berth.model.JobId;
import berth.model.Step;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The jobs that wait or run. A job is stored once at {@link #commit}, however often it has changed. */
final class JobTable {
    private final Store store;
    private final NavigableMap<JobId, Job> waiting = new TreeMap<>();
    private final NavigableMap<JobId, Job> holding = new TreeMap<>();
    private final Map<JobId, List<Step>> storedSteps = new HashMap<>();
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

    /** The job that was submitted with this key. */
    Optional<JobId> idOf(String key) {
        for (Job job : changed.values()) {
            if (job.origin().key().equals(key)) {
                return Optional.of(job.id());
            }
        }
        return store.idOf(key);
    }

    /** Any job, even one that has ended. */
    Optional<Job> find(JobId id) {
        return unfinished(id)
                .or(() -> Optional.ofNullable(changed.get(id)))
                .or(() -> store.jobs(JobFilter.only(List.of(id))).stream().findFirst());
    }

    void put(Job job) {
        storedSteps.putIfAbsent(job.id(), unfinished(job.id()).map(Job::steps).orElse(List.of()));
        index(job);
        changed.put(job.id(), job);
    }

    /** Returns the jobs that have changed since the last commit. */
    Collection<Job> commit() {
        Collection<Job> committed = changed.values();
        for (Job job : committed) {
            store.save(job, requireNonNull(storedSteps.remove(job.id())));
        }
        store.commit();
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
