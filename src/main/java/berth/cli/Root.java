package berth.cli;

import berth.engine.Engine;
import berth.engine.Venue;
import berth.model.JobId;
import java.util.Optional;

/** The top command, as each of its subcommands sees it. */
public interface Root {
    Context context();

    /** The target that {@code --on} or BERTH_ON names. */
    Venue venue();

    default Engine engine() {
        return venue().engine();
    }

    /** The job that this command runs inside, if that is one of the target's. */
    Optional<JobId> enclosingJob();
}
