package berth.usage.verdict;

import berth.slurm.Times;
import berth.usage.JobUse;
import java.time.Duration;
import java.util.Optional;

/** The job named a time limit of ten times its length, or more. */
final class TimeLimitTooLong implements Rule {
    private static final int LEAST_FACTOR = 10;
    private static final Duration LEAST_SPARE = Duration.ofMinutes(15);

    @Override
    public String code() {
        return "time-limit-too-long";
    }

    @Override
    public Optional<Finding> judge(Evidence evidence) {
        JobUse job = evidence.job();
        if (!evidence.completed() || evidence.tooShort() || job.request().timeLimit() == null) {
            return Optional.empty();
        }
        // After a requeue it may have gone on from a checkpoint, and a whole run takes longer.
        if (job.restarts() > 0) {
            return Optional.empty();
        }
        return job.demand()
                .timeLimit()
                .duration()
                .filter(limit -> limit.dividedBy(job.elapsed()) >= LEAST_FACTOR)
                .filter(limit -> limit.minus(job.elapsed()).compareTo(LEAST_SPARE) >= 0)
                .map(limit -> "the time limit of %s is %d times the %s that the job took"
                        .formatted(Times.full(limit), limit.dividedBy(job.elapsed()), Times.full(job.elapsed())))
                .map(message -> Finding.of(this, Verdict.Level.ADVICE, message)
                        .withHelp("a shorter job fits into gaps in the queue, and so starts sooner")
                        .withNeed(Need.Time.twice(job.elapsed())));
    }
}
