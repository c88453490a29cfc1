package berth.model;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What must happen before a job may start: all of the conditions, or with {@code any} one of them. */
public record Dependencies(boolean any, List<Condition> conditions) {
    public enum Type {
        /** The other has started, or was cancelled before it could. */
        AFTER,
        AFTERANY,
        /** The same as AFTERANY, since there are no burst buffers. */
        AFTERBURSTBUFFER,
        /** The other array's task with the same index has completed. */
        AFTERCORR,
        AFTERNOTOK,
        AFTEROK,
        /** No job with the same name and user runs, or is ahead in the queue. */
        SINGLETON
    }

    /**
     * One condition.
     *
     * @param job null for SINGLETON
     * @param delay what AFTER adds to the other's start
     * @param due when that delay ends, once the other has started
     * @param failed whether it can no longer be met
     */
    @RecordBuilder
    public record Condition(
            Type type,
            @Nullable JobRef job,
            Duration delay,
            @Nullable Instant due,
            boolean failed) implements DependenciesConditionBuilder.With {
        public static Condition of(Type type, @Nullable JobRef job) {
            return new Condition(type, job, Duration.ZERO, null, false);
        }
    }

    public Dependencies {
        conditions = List.copyOf(conditions);
        if (conditions.isEmpty()) {
            throw new IllegalArgumentException("dependencies with no condition");
        }
    }

    public boolean canNeverBeMet() {
        return any
                ? conditions.stream().allMatch(Condition::failed)
                : conditions.stream().anyMatch(Condition::failed);
    }

    public List<JobRef> jobs() {
        return conditions.stream()
                .flatMap(condition -> Stream.ofNullable(condition.job))
                .toList();
    }
}
