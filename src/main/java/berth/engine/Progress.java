package berth.engine;

import berth.model.Job;
import berth.model.Reason;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How far one job has come.
 *
 * @param readySteps the running steps whose output files have been emptied, or that a relay can attach to
 */
public record Progress(Job job, @Nullable Reason reason, Set<Integer> readySteps, boolean simulated) {
    public Progress {
        readySteps = Set.copyOf(readySteps);
    }
}
