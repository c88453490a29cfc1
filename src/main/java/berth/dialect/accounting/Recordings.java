package berth.dialect.accounting;

import berth.dialect.Call;
import berth.model.Job;
import berth.model.Problem;
import berth.model.Step;
import berth.usage.Recording;
import berth.usage.StepTotals;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What was sampled of the jobs that one command lists. Each column asks anew, so the last job's is kept. */
final class Recordings {
    private final Call call;
    private @Nullable Job last;
    private Optional<Recording> ofLast = Optional.empty();
    private boolean hasFailed;

    Recordings(Call call) {
        this.call = call;
    }

    /** A step that never ran, or ended before its first sample, has none of the totals. */
    StepTotals of(Job job, Step step) {
        boolean isMain = step.number() == job.steps().getFirst().number();
        return of(job).map(it -> it.ofStep(step.number(), isMain)).orElse(StepTotals.NONE);
    }

    /** The energy of all its GPUs. */
    Optional<Long> joules(Job job) {
        return job.steps().stream()
                .findFirst()
                .flatMap(main -> of(job, main).joules())
                .map(Math::round);
    }

    /** The other columns are still worth having if these cannot be read. */
    private Optional<Recording> of(Job job) {
        if (!job.equals(last)) {
            last = job;
            try {
                ofLast = call.engine().sampler().recording(job, false);
            } catch (Problem unreadable) {
                ofLast = Optional.empty();
                if (!hasFailed) {
                    call.warn(String.valueOf(unreadable.getMessage()));
                }
                hasFailed = true;
            }
        }
        return ofLast;
    }
}
