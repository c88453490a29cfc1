package berth.advice.adapt;

import berth.advice.check.Subject;
import berth.engine.Engine;
import berth.engine.Unreachable;
import berth.model.Problem;
import java.util.Optional;

/** Asks a real Slurm what it makes of a job. */
public interface TrialSubmitter {
    /** Empty if it would take the job. */
    Optional<String> refusal(Subject subject);

    static TrialSubmitter of(Engine engine) {
        return subject -> {
            try {
                var _ = engine.trial(subject.order().withScript(subject.text()));
                return Optional.empty();
            } catch (Unreachable noAnswer) {
                throw noAnswer;
            } catch (Problem refusal) {
                return Optional.of(refusal.getMessage());
            }
        };
    }
}
