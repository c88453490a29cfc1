package berth.sweep;

import berth.engine.JobStatus;
import berth.engine.Standing;
import berth.model.JobState;
import berth.slurm.JobRefs;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells, once, that a sweep's first tasks have all failed soon after their start. They are the first by index, and not
 * the first to end, since among many that start together the few bad ones end first.
 */
public final class Fuse {
    public static final int TASKS = 5;

    /** A program may take this long to load its libraries and reach the typo. */
    public static final Duration SOON = Duration.ofSeconds(30);

    private final boolean fromTheStart;
    private @Nullable Set<String> undecided;
    private boolean spent;

    /** Unless {@code fromTheStart}, tasks that had ended by the first look do not count: the user may have released the rest. */
    public Fuse(boolean fromTheStart) {
        this.fromTheStart = fromTheStart;
    }

    public boolean blows(Standing standing) {
        if (spent) {
            return false;
        }
        if (undecided == null) {
            undecided = new HashSet<>(first(standing));
            spent = undecided.size() < TASKS;
        }
        for (JobStatus task : standing.jobs()) {
            JobStatus.End end = task.end();
            if (end != null) {
                spent |=
                        task.state() == JobState.COMPLETED || (undecided.remove(task.name()) && !failedSoon(task, end));
            }
        }
        boolean blows = !spent && undecided.isEmpty();
        spent |= blows;
        return blows && standing.jobs().stream().anyMatch(task -> task.state() == JobState.PENDING);
    }

    private static boolean failedSoon(JobStatus task, JobStatus.End end) {
        return (task.state() == JobState.FAILED || task.state() == JobState.OUT_OF_MEMORY)
                && end.elapsed().compareTo(SOON) <= 0;
    }

    private List<String> first(Standing standing) {
        record Task(long array, int index) {}
        return standing.jobs().stream()
                .filter(tasks -> fromTheStart || tasks.end() == null)
                .flatMap(tasks -> JobRefs.parse(tasks.name()).stream())
                .flatMap(ref -> ref.tasks() == null
                        ? Stream.empty()
                        : ref.tasks().stream()
                                .limit(TASKS)
                                .mapToObj(index -> new Task(ref.id().number(), index)))
                .sorted(Comparator.comparingLong(Task::array).thenComparingInt(Task::index))
                .limit(TASKS)
                .map(task -> task.array() + "_" + task.index())
                .toList();
    }
}
