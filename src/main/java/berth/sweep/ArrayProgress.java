package berth.sweep;

import static java.util.stream.Collectors.joining;

import berth.engine.JobStatus;
import berth.engine.Standing;
import berth.model.Indices;
import berth.model.JobRef;
import berth.model.JobState;
import berth.slurm.JobRefs;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** How far an array's tasks have come, from one standing after another. */
public final class ArrayProgress {
    /** Once so many tasks have ended for each that runs, their rate says more than their length: it has the waits. */
    private static final int ROUNDS_FOR_A_RATE = 2;

    private final Map<String, JobStatus> ended = new HashMap<>();
    private final Map<JobState, Integer> endedCounts = new EnumMap<>(JobState.class);
    private final Map<String, Instant> runningSince = new HashMap<>();
    private List<JobStatus> unfinished = List.of();
    private Duration completedTime = Duration.ZERO;
    private Instant now = Instant.EPOCH;
    private @Nullable Instant begun;
    private int endedWhenBegun;

    /** Gives the tasks whose end is news. */
    public List<JobStatus> add(Standing standing) {
        now = standing.taken();
        var news = new ArrayList<JobStatus>();
        for (JobStatus task : standing.jobs()) {
            JobStatus earlier = ended.remove(task.name());
            if (earlier != null) {
                count(earlier, -1);
            }
            if (task.end() != null) {
                ended.put(task.name(), task);
                count(task, 1);
                if (earlier == null || earlier.restarts() < task.restarts()) {
                    news.add(task);
                }
            }
        }
        unfinished = standing.jobs().stream().filter(task -> task.end() == null).toList();
        List<String> running = unfinished.stream()
                .filter(task -> task.state().holdsResources())
                .map(JobStatus::name)
                .toList();
        runningSince.keySet().retainAll(new HashSet<>(running));
        running.forEach(name -> runningSince.putIfAbsent(name, now));
        if (begun == null && !running.isEmpty()) {
            begun = now;
            endedWhenBegun = done();
        }
        news.sort(Comparator.comparing(JobStatus::name, JobNames.IN_ORDER));
        return news;
    }

    private void count(JobStatus task, int sign) {
        endedCounts.merge(task.state(), sign * size(task), (one, other) -> one + other == 0 ? null : one + other);
        if (task.state() == JobState.COMPLETED && task.end() != null) {
            completedTime = completedTime.plus(task.end().elapsed().multipliedBy(sign));
        }
    }

    public Collection<JobStatus> ended() {
        return Collections.unmodifiableCollection(ended.values());
    }

    /** Those that are ending count as running. */
    public Map<JobState, Integer> counts() {
        var counts = new EnumMap<JobState, Integer>(JobState.class);
        counts.putAll(endedCounts);
        unfinished.forEach(task -> counts.merge(
                task.state().holdsResources() ? JobState.RUNNING : JobState.PENDING, size(task), Integer::sum));
        return counts;
    }

    /** As in "8 RUNNING, 3 FAILED". */
    public String inWords(Predicate<JobState> shown) {
        return counts().entrySet().stream()
                .filter(count -> shown.test(count.getKey()))
                .map(count -> count.getValue() + " " + count.getKey())
                .collect(joining(", "));
    }

    public int done() {
        return endedCounts.values().stream().mapToInt(Integer::intValue).sum();
    }

    public int waiting() {
        return counts().getOrDefault(JobState.PENDING, 0);
    }

    public int running() {
        return runningSince.size();
    }

    public int total() {
        return done() + waiting() + running();
    }

    /** Empty until a task has completed, and while none runs. */
    public Optional<Duration> timeLeft() {
        int completed = endedCounts.getOrDefault(JobState.COMPLETED, 0);
        if (completed == 0 || running() == 0 || begun == null) {
            return Optional.empty();
        }
        int since = done() - endedWhenBegun;
        if (since >= ROUNDS_FOR_A_RATE * running() && waiting() > 0) {
            return Optional.of(Duration.between(begun, now)
                    .multipliedBy(2L * waiting() + running())
                    .dividedBy(2L * since));
        }
        Duration usual = completedTime.dividedBy(completed);
        Duration youngest = Duration.between(Collections.max(runningSince.values()), now);
        Duration ofTheRunning = youngest.compareTo(usual) < 0 ? usual.minus(youngest) : Duration.ZERO;
        return Optional.of(ofTheRunning.plus(usual.multipliedBy(waiting()).dividedBy(running())));
    }

    private static int size(JobStatus tasks) {
        return tasks.name().endsWith("]")
                ? JobRefs.parse(tasks.name())
                        .map(JobRef::tasks)
                        .map(Indices::size)
                        .orElse(1)
                : 1;
    }
}
