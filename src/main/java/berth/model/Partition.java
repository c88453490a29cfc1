package berth.model;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A queue for some nodes, which other partitions may have too.
 *
 * @param up whether its jobs may start; they are accepted either way
 * @param tier jobs of a higher tier go first, and may preempt those of a lower one
 * @param priority its part in a job's priority, against the site's largest
 * @param preemption what becomes of its jobs when a higher tier needs their nodes
 * @param grace how long a preempted job runs on after it is warned
 * @param beyondLimits whether what its jobs hold is exempt from the limits of users and accounts
 * @param exclusive whether each job gets whole nodes
 * @param accounts those that may use it; empty for all
 * @param qos those that may use it; empty for all
 */
@RecordBuilder
public record Partition(
        String name,
        List<String> nodes,
        boolean isDefault,
        boolean up,
        TimeLimit maxTime,
        TimeLimit defaultTime,
        @Nullable Integer maxNodes,
        int tier,
        int priority,
        Preemption preemption,
        Duration grace,
        boolean beyondLimits,
        boolean exclusive,
        @Nullable Memory defaultMemoryPerCpu,
        @Nullable Memory defaultMemoryPerGpu,
        @Nullable Integer defaultCpusPerGpu,
        List<String> accounts,
        List<String> qos,
        Entry entry)
        implements PartitionBuilder.With {
    /** What it is to the user who asks. Only a real cluster has any that is not open. */
    public enum Entry {
        OPEN,
        /** It takes the user's jobs, but the site does not list it, so berth never proposes it. */
        HIDDEN,
        /** It is for other groups, accounts or QOS, or takes no jobs at present. */
        CLOSED
    }

    public enum Preemption {
        OFF,
        REQUEUE,
        CANCEL
    }

    public Partition {
        nodes = List.copyOf(nodes);
        accounts = List.copyOf(accounts);
        qos = List.copyOf(qos);
    }

    /** Open to all, with no limit. */
    public static Partition of(String name, List<String> nodes, boolean isDefault) {
        return new Partition(
                name,
                nodes,
                isDefault,
                true,
                TimeLimit.UNLIMITED,
                TimeLimit.UNLIMITED,
                null,
                1,
                1,
                Preemption.OFF,
                Duration.ZERO,
                false,
                false,
                null,
                null,
                null,
                List.of(),
                List.of(),
                Entry.OPEN);
    }
}
