package berth.engine;

import berth.model.JobId;
import berth.model.JobRef;
import berth.model.Memory;
import berth.model.TimeLimit;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that run, and the head of the queue, in the terms that every engine has. Both lists may be cut short.
 *
 * @param running the oldest first
 * @param waiting in the order in which they would be tried
 * @param waitingCount counts each task of an array
 */
public record Overview(Instant taken, List<Entry> running, long runningCount, List<Entry> waiting, long waitingCount) {
    public static final int MOST_RUNNING = 1000;
    public static final int MOST_WAITING = 200;

    /**
     * One job, or the tasks of an array that wait together.
     *
     * @param id stays the same while the tasks that it stands for change
     * @param ref names these tasks and no others
     * @param since when it started, or else when it was submitted
     * @param size what it holds, or else the least that it will get
     * @param load null until it has been sampled
     */
    @RecordBuilder
    public record Entry(
            JobId id,
            JobRef ref,
            JobStatus status,
            String name,
            String user,
            String partition,
            Instant since,
            TimeLimit limit,
            Size size,
            @Nullable Load load)
            implements OverviewEntryBuilder.With {}

    /** {@code gpus} counts whole ones. {@code memory} is null where it depends on the nodes that the job gets. */
    public record Size(long cpus, @Nullable Memory memory, long gpus, long shards) {}

    /** What a job's processes used at the latest sample. */
    public record Load(@Nullable Double busyCpus, @Nullable Long memoryBytes) {}

    public Overview {
        running = List.copyOf(running);
        waiting = List.copyOf(waiting);
    }

    /** Those that run, and then those that wait. */
    public List<Entry> jobs() {
        return Stream.concat(running.stream(), waiting.stream()).toList();
    }
}
