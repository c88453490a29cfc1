package berth.schedule;

import berth.model.Allocation;
import berth.model.Demand;
import berth.model.JobId;
import berth.model.Reason;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What to do now, and why the rest must wait.
 *
 * @param jobReasons for the jobs that were looked at
 * @param lineReasons for the others in their lines
 * @param cohortReasons for the lines that the pass never came to
 * @param cutShort whether more jobs might start at once
 * @param effort how many nodes were looked at
 */
record Plan(
        List<Start> starts,
        List<JobId> preemptions,
        Map<JobId, Reason> jobReasons,
        Map<Line, Reason> lineReasons,
        Map<Cohort, Reason> cohortReasons,
        boolean cutShort,
        long effort) {
    static final Plan NONE = new Plan(List.of(), List.of(), Map.of(), Map.of(), Map.of(), false, 0);

    /** For an array, the first of the job's tasks starts. */
    record Start(JobId job, Demand demand, Allocation allocation) {}

    /** Null if the pass says nothing of it, as when it is newer and might start. */
    @Nullable
    Reason reasonFor(JobId job, Line line) {
        return jobReasons.getOrDefault(job, lineReasons.getOrDefault(line, cohortReasons.get(line.cohort())));
    }
}
