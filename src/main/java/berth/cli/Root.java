package berth.cli;

import berth.engine.Engine;
import berth.engine.Venue;
import berth.model.JobId;
import berth.service.Target;
import java.util.Optional;

/** The top command, as each of its subcommands sees it. */
public interface Root {
    Context context();

    /** What {@code --on} says. Without it, BERTH_ON names the target. */
    Optional<String> on();

    default boolean isOnCluster() {
        return context().isCluster(on());
    }

    /** For a target that is no real Slurm. */
    default Target target() {
        return context().target(on());
    }

    /** The target's engine and files. Over ssh, the first call logs in. */
    Venue venue();

    default Engine engine() {
        return venue().engine();
    }

    /** The job that this command runs inside, if that is one of the target's. */
    Optional<JobId> enclosingJob();
}
