package berth.usage.verdict;

import berth.usage.JobUse;
import java.util.Optional;

/** A rehearsal's GPUs do not exist. */
final class SimulatedGpus implements Rule {
    @Override
    public String code() {
        return Verdicts.SIMULATED;
    }

    @Override
    public Optional<Finding> judge(Evidence evidence) {
        JobUse job = evidence.job();
        String message = "the site is simulated, so the job's " + (job.gpus().isEmpty() ? "" : "GPUs and ")
                + "CPUs are not judged";
        return job.grant().simulated() ? Optional.of(Finding.of(this, Verdict.Level.NOTE, message)) : Optional.empty();
    }
}
