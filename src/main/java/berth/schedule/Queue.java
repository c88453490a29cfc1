package berth.schedule;

import static java.util.Objects.requireNonNull;

import berth.model.Dependencies;
import berth.model.Job;
import berth.model.JobId;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The jobs that wait or run, indexed so that no event has to look through them all. */
final class Queue {
    private record Entry(
            Job job, @Nullable Line line, @Nullable Alarm alarm) {}

    private record Alarm(Instant at, JobId job) {}

    private record Name(long uid, String name) {
        static Name of(Job job) {
            return new Name(job.origin().user().uid(), job.request().name());
        }
    }

    private final Map<JobId, Entry> entries = new HashMap<>();
    private final NavigableMap<JobId, Job> holding = new TreeMap<>();
    private final NavigableMap<JobId, Job> gated = new TreeMap<>();
    private final Map<Cohort.Key, Cohort> cohorts = new LinkedHashMap<>();
    private final Index<JobId> arrays = new Index<>();
    private final Index<JobId> dependents = new Index<>();
    private final Index<Name> namesakes = new Index<>();
    private final Submissions submissions = new Submissions();
    private final NavigableSet<Alarm> alarms =
            new TreeSet<>(Comparator.comparing(Alarm::at).thenComparing(Alarm::job));

    /** Replaces the job's earlier value. A job that has ended leaves. */
    void put(Job job, Instant now) {
        Entry before = entries.remove(job.id());
        if (before != null) {
            remove(before);
        }
        if (!job.state().isFinal()) {
            add(job, now);
        }
    }

    int size() {
        return entries.size();
    }

    Optional<Job> get(JobId id) {
        return Optional.ofNullable(entries.get(id)).map(Entry::job);
    }

    Stream<Job> all() {
        return entries.values().stream().map(Entry::job);
    }

    /** The tasks of the array with this id, or else the one job. */
    Stream<Job> family(JobId id) {
        return arrays.get(id).isEmpty() ? get(id).stream() : jobs(arrays.get(id));
    }

    Collection<Job> holding() {
        return holding.values();
    }

    /** The waiting jobs that are in no line, by id. */
    Collection<Job> gated() {
        return gated.values();
    }

    /** Of all that wait or run. */
    long taskCount() {
        return submissions.total();
    }

    /** Of the jobs that only the scheduler keeps waiting. */
    Collection<Cohort> cohorts() {
        return cohorts.values();
    }

    /** Null while something other than the scheduler keeps the job waiting. */
    @Nullable
    Line lineOf(Job job) {
        Entry entry = entries.get(job.id());
        return entry == null ? null : entry.line;
    }

    Stream<Job> dependentsOf(JobId id) {
        return jobs(dependents.get(id));
    }

    /** The jobs of the same user and name, by id. */
    Stream<Job> namesakesOf(Job job) {
        return jobs(namesakes.get(Name.of(job)));
    }

    Submissions submissions() {
        return submissions;
    }

    Optional<Instant> nextAlarm() {
        return alarms.isEmpty() ? Optional.empty() : Optional.of(alarms.first().at);
    }

    /** The jobs for which the passing of time has changed something. Putting one again sets its next alarm. */
    List<JobId> due(Instant now) {
        return alarms.stream()
                .takeWhile(alarm -> !alarm.at.isAfter(now))
                .map(Alarm::job)
                .toList();
    }

    private void add(Job job, Instant now) {
        Line line = null;
        if (job.state().holdsResources()) {
            holding.put(job.id(), job);
        } else if (Gates.closed(job, now).isEmpty()) {
            line = cohorts.computeIfAbsent(Cohort.Key.of(job), Cohort::new).add(job);
        } else {
            gated.put(job.id(), job);
        }
        Alarm alarm =
                Gates.nextChange(job, now).map(at -> new Alarm(at, job.id())).orElse(null);
        if (alarm != null) {
            alarms.add(alarm);
        }
        entries.put(job.id(), new Entry(job, line, alarm));
        index(job, true);
    }

    private void remove(Entry entry) {
        holding.remove(entry.job.id());
        gated.remove(entry.job.id());
        if (entry.line != null) {
            Cohort cohort = entry.line.cohort();
            cohort.remove(entry.job, entry.line);
            if (cohort.isEmpty()) {
                cohorts.remove(cohort.key());
            }
        }
        if (entry.alarm != null) {
            alarms.remove(entry.alarm);
        }
        index(entry.job, false);
    }

    private void index(Job job, boolean present) {
        if (job.array() != null) {
            arrays.set(job.family(), job.id(), present);
        }
        Dependencies dependencies = job.request().queueing().dependencies();
        if (dependencies != null) {
            dependencies.jobs().forEach(other -> dependents.set(other.id(), job.id(), present));
        }
        namesakes.set(Name.of(job), job.id(), present);
        submissions.count(job, present);
    }

    private Stream<Job> jobs(Set<JobId> ids) {
        return ids.stream().map(id -> requireNonNull(entries.get(id)).job);
    }

    /** Ids in rising order, by key. Most keys may have only one, which is kept without a tree. */
    private static final class Index<K> {
        private final Map<K, Set<JobId>> ids = new HashMap<>();

        Set<JobId> get(K key) {
            return ids.getOrDefault(key, Set.of());
        }

        void set(K key, JobId id, boolean present) {
            Set<JobId> others = get(key);
            if (others.contains(id) == present) {
                return;
            }
            if (others.isEmpty()) {
                ids.put(key, Set.of(id));
            } else if (present) {
                Set<JobId> several = others instanceof TreeSet<JobId> tree ? tree : new TreeSet<>(others);
                several.add(id);
                ids.put(key, several);
            } else if (others.size() == 1) {
                ids.remove(key);
            } else {
                others.remove(id);
            }
        }
    }
}
