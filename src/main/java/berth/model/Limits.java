package berth.model;

import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * What a user, an account or a QOS is allowed.
 *
 * @param inAll what its running jobs may hold together
 * @param maxSubmitted counts the jobs that wait as well as those that run
 * @param maxTime of each job
 */
@RecordBuilder
public record Limits(Cap inAll, @Nullable Integer maxSubmitted, TimeLimit maxTime) implements LimitsBuilder.With {
    public static final Limits NONE = new Limits(Cap.NONE, null, TimeLimit.UNLIMITED);
}
