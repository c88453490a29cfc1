package berth.model;

import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A quality of service: a priority, paid for with limits.
 *
 * @param maxSubmittedPerUser counts the jobs that wait as well as those that run
 * @param perUser what one user's running jobs may hold together
 */
@RecordBuilder
public record Qos(
        String name,
        int priority,
        TimeLimit maxTime,
        @Nullable Integer maxSubmittedPerUser,
        Cap perJob,
        Cap perUser,
        Cap inAll)
        implements QosBuilder.With {
    public static final Qos NORMAL = new Qos("normal", 0, TimeLimit.UNLIMITED, null, Cap.NONE, Cap.NONE, Cap.NONE);
}
