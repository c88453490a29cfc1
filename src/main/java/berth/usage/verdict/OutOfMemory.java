package berth.usage.verdict;

import berth.model.JobState;
import berth.model.Memory;
import berth.usage.JobUse;
import java.util.Optional;

/** The job was killed at its memory limit. Its samples may show far less, since the last rise is usually quick. */
final class OutOfMemory implements Rule {
    @Override
    public String code() {
        return Verdicts.OUT_OF_MEMORY;
    }

    @Override
    public Optional<Finding> judge(Evidence evidence) {
        JobUse job = evidence.job();
        Memory granted = job.grant().memory();
        if (job.state() != JobState.OUT_OF_MEMORY || granted.equals(Memory.NONE)) {
            return Optional.empty();
        }
        return Optional.of(Finding.of(
                        this,
                        Verdict.Level.WARNING,
                        "the job was killed for using more than its " + granted + " of memory")
                .withHelp("how much more it needs is not known")
                .withNeed(
                        new Need.NodeMemory(granted.dividedBy(evidence.nodes()).times(2))));
    }
}
