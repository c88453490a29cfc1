package berth.slurm.binding;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What there is to say of a step's binding on one node. Only the first of each kind is kept, for a step may be large. */
public final class BindingRemarks {
    private @Nullable String fault;
    private @Nullable String warning;
    private List<String> notes = List.of();

    /** Why the step must not run. */
    public Optional<String> fault() {
        return Optional.ofNullable(fault);
    }

    /** How it differs from what was asked for. */
    public Optional<String> warning() {
        return Optional.ofNullable(warning);
    }

    /** The planner's, for whoever asks for them. */
    public List<String> notes() {
        return notes;
    }

    void refuse(String reason) {
        fault = requireNonNullElse(fault, reason);
    }

    void warn(String text) {
        warning = requireNonNullElse(warning, text);
    }

    void explain(List<String> planners) {
        notes = planners;
    }
}
