package berth.usage.verdict;

import berth.slurm.Times;
import java.util.Optional;

/** The site cancelled the job for leaving its GPUs idle. */
final class CancelledIdle implements Rule {
    @Override
    public String code() {
        return "cancelled-idle";
    }

    @Override
    public Optional<Finding> judge(Evidence evidence) {
        return Optional.ofNullable(evidence.job().cancelledAfterIdle())
                .map(idle -> "the site cancelled the job after its GPUs had been idle for " + Times.full(idle))
                .map(message -> Finding.of(this, Verdict.Level.WARNING, message)
                        .withHelp("run stages that need no GPU as a job of their own, and chain the jobs with"
                                + " --dependency=afterok:JOB"));
    }
}
