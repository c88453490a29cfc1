package berth.engine;

import berth.usage.JobUse;
import java.util.List;

/** The answer to a {@link UseQuery}. */
public record Uses(List<JobUse> jobs) {
    public Uses {
        jobs = List.copyOf(jobs);
    }
}
