package berth.usage.verdict;

import berth.device.Quantities;
import berth.model.JobState;
import berth.usage.JobUse;
import java.util.Optional;

/** The job used more memory than it was granted. One reading proves that, so it needs no number of samples. */
final class MemoryExceeded implements Rule {
    private static final double TOLERANCE = 1.05;

    @Override
    public String code() {
        return "memory-exceeded";
    }

    @Override
    public Optional<Finding> judge(Evidence evidence) {
        JobUse job = evidence.job();
        Long peak = job.host().peakBytes();
        double granted = (double) job.grant().memory().bytes();
        if (job.state() == JobState.OUT_OF_MEMORY || peak == null || granted == 0 || peak <= granted * TOLERANCE) {
            return Optional.empty();
        }
        String message = "the job used %s of memory, and was granted %s"
                .formatted(Quantities.bytes(peak), Quantities.bytes(granted));
        return Optional.of(Finding.of(this, Verdict.Level.WARNING, message)
                .withHelp("other jobs may run short, and a cluster that enforces memory would kill this one")
                .withNeed(Need.NodeMemory.toHold((double) peak / evidence.nodes())));
    }
}
