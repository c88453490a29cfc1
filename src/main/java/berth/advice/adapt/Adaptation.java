package berth.advice.adapt;

import berth.advice.check.Subject;
import berth.advice.check.site.FittingOptions;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.option.Arguments;
import java.util.ArrayList;
import java.util.List;

/**
 * A job with the names that this target lacks dropped or mapped.
 *
 * @param subject the script, the command line and the variables to submit
 * @param changes a line for each, and then one with what to pass if the job is still too large
 */
public record Adaptation(Subject subject, List<String> changes) {
    public Adaptation {
        changes = List.copyOf(changes);
    }

    /** {@code slurm} is asked only on a real cluster. */
    public static Adaptation of(Subject original, TrialSubmitter slurm) {
        if (original.layout().isEmpty()) {
            throw new Problem(
                    "--adapt needs to know what the target has, which it did not tell; try again, or leave --adapt out");
        }
        var copy = new WorkingCopy(original);
        boolean accepted = false;
        if (original.isForOwnQueue()) {
            new ForeignOptions(copy).drop();
            new ForeignNames(copy).adapt();
        } else {
            accepted = new RefusedParts(copy, slurm).adapt();
        }
        ForeignModules.adapt(copy);
        var changes = new ArrayList<>(copy.changes());
        if (!accepted) {
            FittingOptions.options(copy.subject())
                    .ifPresent(options -> changes.add("nothing was shrunk; to make the job fit, add " + options));
        }
        return new Adaptation(
                copy.subject(), changes.stream().map(Text::printable).toList());
    }

    /** What to tell the user, a line at a time. */
    public List<String> report() {
        return (changes.isEmpty() ? List.of("nothing needed changing") : changes)
                .stream().map("adapt: "::concat).toList();
    }

    /** With the operands. */
    public Arguments commandLine() {
        return subject.commandLine();
    }
}
