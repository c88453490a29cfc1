package berth.schedule;

import berth.model.Allocation;
import berth.model.Holdup;
import berth.model.JobId;
import java.util.List;

/** What to start now, and why the rest must wait. */
public record Plan(List<Start> starts, List<Holdup> holdups) {
    public record Start(JobId job, Allocation allocation) {}

    public Plan {
        starts = List.copyOf(starts);
        holdups = List.copyOf(holdups);
    }
}
