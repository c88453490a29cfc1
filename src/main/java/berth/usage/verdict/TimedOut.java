package berth.usage.verdict;

import static java.util.Objects.requireNonNullElse;

import berth.model.JobState;
import berth.model.TimeLimit;
import berth.slurm.Times;
import berth.usage.JobUse;
import java.util.Optional;

/** The job was stopped at its time limit. */
final class TimedOut implements Rule {
    @Override
    public String code() {
        return Verdicts.TIMED_OUT;
    }

    @Override
    public Optional<Finding> judge(Evidence evidence) {
        JobUse job = evidence.job();
        TimeLimit limit = job.demand().timeLimit();
        if (job.state() != JobState.TIMEOUT || limit.duration().isEmpty()) {
            return Optional.empty();
        }
        TimeLimit more = Need.Time.twice(limit.duration().get())
                .limit()
                .atMost(requireNonNullElse(job.longestLimit(), TimeLimit.UNLIMITED));
        Finding finding = Finding.of(
                this,
                Verdict.Level.WARNING,
                "the job was stopped at its time limit of " + Times.limit(limit, Times::full));
        return Optional.of(
                more.exceeds(limit)
                        ? finding.withHelp("how much longer it needs is not known")
                                .withNeed(new Need.Time(more))
                        : finding.withHelp(
                                "no longer limit is allowed here; save checkpoints, and go on from them in another job"));
    }
}
