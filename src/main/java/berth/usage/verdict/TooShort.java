package berth.usage.verdict;

import berth.device.Quantities;
import java.util.Optional;

/** The run is too short for its samples to say anything. */
final class TooShort implements Rule {
    @Override
    public String code() {
        return "too-short";
    }

    @Override
    public Optional<Finding> judge(Evidence evidence) {
        String message = "%s to judge: that takes %s"
                .formatted(
                        evidence.running() ? "it is too early" : "the job was too short",
                        Quantities.duration(Verdicts.SHORTEST_RUN) + " of samples");
        return evidence.tooShort() ? Optional.of(Finding.of(this, Verdict.Level.NOTE, message)) : Optional.empty();
    }
}
