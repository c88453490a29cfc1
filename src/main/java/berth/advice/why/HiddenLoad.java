package berth.advice.why;

import berth.model.Allocation;
import berth.model.Demand;
import berth.model.Job;
import berth.model.JobId;
import berth.model.Origin;
import berth.model.Placement;
import berth.model.Request;
import berth.model.Resources;
import berth.model.Step;
import berth.model.TimeLimit;
import berth.model.User;
import java.time.Instant;
import java.util.List;

/** What is in use on a real cluster beyond the jobs that the user can see. Nothing says when it ends, so it stays. */
public final class HiddenLoad {
    /** Above any id of Slurm's, and below those that a forecast makes up. */
    private static final JobId ID = new JobId(1L << 40);

    private HiddenLoad() {}

    /** One running job that stands for it all. */
    public static Job holding(Allocation held, Instant now) {
        var demand = new Demand("", null, "", TimeLimit.UNLIMITED, Resources.UNSAID, Placement.ANYWHERE);
        var origin = new Origin("", new User("", -1, "", -1), "", "/", 0);
        return Job.submitted(ID, origin, Request.of(Request.Kind.SBATCH, "", "/"), List.of(demand), now)
                .started(
                        new Job.Run(demand, held, now, ""),
                        new Step(Step.BATCH, "", "", held, List.of(), false, TimeLimit.UNLIMITED, now, null));
    }

    static boolean includes(Job job) {
        return job.id().equals(ID);
    }
}
