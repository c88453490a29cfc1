package berth.model;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One program run in a job: its batch script, or an {@code srun}.
 *
 * @param key as in {@link Origin}
 * @param allocation its part of the job's, with its own number of tasks on each node
 * @param taskNodes each task's place among those nodes; empty if the tasks fill them in order
 * @param overlaps whether it leaves its part free for other steps
 * @param outcome null while it runs
 */
@RecordBuilder
public record Step(
        int number,
        String key,
        String name,
        Allocation allocation,
        List<Integer> taskNodes,
        boolean overlaps,
        TimeLimit timeLimit,
        Instant started,
        @Nullable Outcome outcome)
        implements StepBuilder.With {

    /** The number of a batch script's step. */
    public static final int BATCH = -1;

    /** The shell that a bare {@code salloc} starts on the first node. */
    public static final int INTERACTIVE = -2;

    /** The main step of {@code salloc}'s job. It runs nothing, and Slurm's commands do not show it. */
    public static final int HOLDER = -3;

    /** {@code node} is the place of {@code share} in the step, and {@code local} the task's on that node. */
    public record Task(int number, int node, int local, Share share) {}

    public Step {
        taskNodes = List.copyOf(taskNodes);
    }

    /** What follows the dot in "12.batch" or "12.0". */
    public String label() {
        return switch (number) {
            case BATCH -> "batch";
            case INTERACTIVE -> "interactive";
            case HOLDER -> "extern";
            default -> Integer.toString(number);
        };
    }

    /** Whether an ordinary srun started it. */
    public boolean isNumbered() {
        return number >= 0;
    }

    public boolean isShown() {
        return number != HOLDER;
    }

    public List<Task> tasks() {
        List<Share> shares = allocation.shares();
        int[] placed = new int[shares.size()];
        var tasks = new ArrayList<Task>();
        for (int task = 0, filling = 0, count = allocation.taskCount(); task < count; task++) {
            while (taskNodes.isEmpty() && placed[filling] == shares.get(filling).tasks()) {
                filling++;
            }
            int node = taskNodes.isEmpty() ? filling : taskNodes.get(task);
            tasks.add(new Task(task, node, placed[node]++, shares.get(node)));
        }
        return tasks;
    }

    public boolean running() {
        return outcome == null;
    }

    public boolean ranOutOfMemory() {
        return outcome != null && outcome.cause() == Outcome.Cause.OUT_OF_MEMORY;
    }

    Step movedBy(Duration jump) {
        return with().started(started.plus(jump))
                .outcome(outcome == null ? null : outcome.withAt(outcome.at().plus(jump)))
                .build();
    }

    public Duration elapsed(Instant now) {
        return Collections.max(List.of(Duration.ZERO, Duration.between(started, outcome == null ? now : outcome.at())));
    }
}
