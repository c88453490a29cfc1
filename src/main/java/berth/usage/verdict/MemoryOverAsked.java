package berth.usage.verdict;

import berth.device.Quantities;
import berth.model.Memory;
import java.util.Optional;

/** The job named at least twice the memory that it needs. */
final class MemoryOverAsked implements Rule {
    private static final Memory LEAST_SPARE = new Memory(2048);

    @Override
    public String code() {
        return "memory-over-asked";
    }

    @Override
    public Optional<Finding> judge(Evidence evidence) {
        if (!evidence.completed()
                || !evidence.asked().namesMemory()
                || evidence.peakBytes().isEmpty()) {
            return Optional.empty();
        }
        double peak = evidence.peakBytes().get();
        Memory granted = evidence.job().grant().memory();
        Memory onANode = granted.dividedBy(evidence.nodes());
        // The peak is that of all nodes together, and most of it may have been on one.
        var need = Need.NodeMemory.toHold(peak);
        if (need.size().times(2).exceeds(onANode) || LEAST_SPARE.exceeds(onANode.minus(need.size()))) {
            return Optional.empty();
        }
        String message = "the job used %s of its %s of memory"
                .formatted(Quantities.bytes(peak), Quantities.bytes((double) granted.bytes()));
        return Optional.of(Finding.of(this, Verdict.Level.ADVICE, message).withNeed(need));
    }
}
