package berth.model;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which nodes will do for a job, however busy they are. The numbers are the least that a node must have.
 *
 * @param required it gets all of these, and more if it needs them
 * @param onlyNearCores it waits rather than take a core that is not near one of its GPUs
 */
@RecordBuilder
public record Placement(
        List<String> required,
        List<String> excluded,
        @Nullable Constraint constraint,
        @Nullable String reservation,
        @Nullable Integer sockets,
        @Nullable Integer coresPerSocket,
        @Nullable Integer threadsPerCore,
        @Nullable Memory scratch,
        boolean onlyNearCores)
        implements PlacementBuilder.With {
    public static final Placement ANYWHERE =
            new Placement(List.of(), List.of(), null, null, null, null, null, null, false);

    public Placement {
        required = List.copyOf(required);
        excluded = List.copyOf(excluded);
    }

    public boolean allows(Node node) {
        return !excluded.contains(node.name())
                && (constraint == null || constraint.isMetBy(node))
                && (sockets == null || node.sockets() >= sockets)
                && (coresPerSocket == null || node.coresPerSocket() >= coresPerSocket)
                && (threadsPerCore == null || node.threadsPerCore() >= threadsPerCore)
                && (scratch == null || !scratch.exceeds(node.scratch()));
    }
}
