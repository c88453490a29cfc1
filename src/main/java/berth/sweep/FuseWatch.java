package berth.sweep;

import berth.engine.JobStatus;
import berth.engine.Standing;
import berth.model.Fuse;
import berth.model.JobState;
import berth.model.Queueing;
import berth.model.Reason;
import berth.slurm.JobRefs;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells, once, that the rule of a {@link Fuse} is met, for a queue that does not apply it or an array that has none.
 * Tasks go on starting between two looks.
 */
public final class FuseWatch {
    private final boolean fromTheStart;
    private @Nullable Set<String> undecided;
    private boolean spent;

    /** Unless {@code fromTheStart}, tasks that had ended by the first look do not count: the user may have released the rest. */
    public FuseWatch(boolean fromTheStart) {
        this.fromTheStart = fromTheStart;
    }

    /** Whether the queue has placed the hold itself. */
    public static boolean hasBlown(Standing standing) {
        var held = new Reason.Held(Queueing.Hold.AFTER_FAILURES);
        return standing.array() && standing.jobs().stream().anyMatch(tasks -> held.equals(tasks.reason()));
    }

    public boolean blows(Standing standing) {
        if (spent) {
            return false;
        }
        if (undecided == null) {
            undecided = new HashSet<>(first(standing));
            spent = undecided.size() < Fuse.TASKS;
        }
        for (JobStatus task : standing.jobs()) {
            JobStatus.End end = task.end();
            if (end != null) {
                spent |= task.state() == JobState.COMPLETED
                        || (undecided.remove(task.name()) && !Fuse.failedSoon(task.state(), end.elapsed()));
            }
        }
        boolean blows = !spent && undecided.isEmpty();
        spent |= blows;
        return blows && standing.jobs().stream().anyMatch(task -> task.state() == JobState.PENDING);
    }

    private List<String> first(Standing standing) {
        record Task(long array, int index) {}
        return standing.jobs().stream()
                .filter(tasks -> fromTheStart || tasks.end() == null)
                .flatMap(tasks -> JobRefs.parse(tasks.name()).stream())
                .flatMap(ref -> ref.tasks() == null
                        ? Stream.empty()
                        : ref.tasks().stream()
                                .limit(Fuse.TASKS)
                                .mapToObj(index -> new Task(ref.id().number(), index)))
                .sorted(Comparator.comparingLong(Task::array).thenComparingInt(Task::index))
                .limit(Fuse.TASKS)
                .map(task -> task.array() + "_" + task.index())
                .toList();
    }
}
