package berth.sweep.tree;

import berth.engine.Lineage;
import berth.engine.Order;
import berth.model.JobId;
import java.util.List;
import java.util.Optional;

/** The files that the jobs of one run start among. */
public interface Workspace {
    /** Outside any work tree. */
    Workspace PLAIN = new Workspace() {};

    /** {@code rewritten} is whether {@link #scriptFor} gave a script. */
    default Optional<Lineage.Tree> tree(boolean rewritten) {
        return Optional.empty();
    }

    default Optional<Lineage.Copy> copy() {
        return Optional.empty();
    }

    /** What to queue in place of the script of an order that {@link Order#asScript} gave; empty for that itself. */
    default Optional<String> scriptFor(Order order) {
        return Optional.empty();
    }

    default void queued(List<JobId> jobs) {}

    /** It is certain that no job was queued. */
    default void abandon() {}
}
