package berth.engine;

import static java.util.Objects.requireNonNullElse;

import berth.model.Caller;
import berth.model.Fuse;
import berth.model.Text;
import berth.slurm.option.Arguments;
import berth.slurm.option.BatchScript;
import berth.slurm.option.JobOptions;
import berth.slurm.option.LenientOptions;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A batch job as the user wrote it. Each engine reads it by its own rules, since a real Slurm has options that berth's
 * service refuses and plug-ins that berth has never heard of.
 *
 * @param given sbatch's options and the script with its arguments; or, after "--", a command
 * @param inForce as much as can be made out of those options, the variables and the script's directives together
 * @param defaults variables that the job gets unless it has them already
 * @param script what to queue in place of the script's own text; null for that
 * @param checked whether the user has been told already of all that the options warn of
 * @param recipe what to record for the job, where berth has added to what the user wrote; null for the order itself
 * @param fuse for an engine that {@link Engine#keepsFuses keeps them}; null for none
 */
@RecordBuilder
public record Order(
        String key,
        Caller caller,
        Arguments given,
        Arguments inForce,
        Map<String, String> defaults,
        @Nullable String script,
        boolean checked,
        @Nullable Recipe recipe,
        @Nullable Fuse fuse)
        implements OrderBuilder.With {
    /** The defaults for a job whose user is watching: Python holds its output back when that is a file. */
    public static final Map<String, String> WATCHED = Map.of("PYTHONUNBUFFERED", "1");

    private static final String REPEATABLE = "key-";

    public Order {
        defaults = Map.copyOf(defaults);
    }

    public Order(String key, Caller caller, Arguments given, Arguments inForce, Map<String, String> defaults) {
        this(key, caller, given, inForce, defaults, null, false, null, null);
    }

    /** A key that a program chose, and may give again in another order. It is hashed, so that it fits a job's comment, which others can read. */
    public static String repeatableKey(String chosen) {
        return REPEATABLE + UUID.nameUUIDFromBytes(Text.encode(chosen));
    }

    public boolean mayBeRepeat() {
        return key.startsWith(REPEATABLE);
    }

    /**
     * The same job with its script's text, and a first operand that gives it the name that it would have had. Empty if
     * there is no script to be had, which is for the engine to explain.
     */
    public Optional<Order> asScript(TargetFiles files) {
        List<String> operands = given.operands();
        if (given.afterDashes()) {
            List<String> named = Stream.concat(Stream.of(operands.getFirst()), operands.stream())
                    .toList();
            return Optional.of(withGiven(given.withOperands(named))
                    .withScript(requireNonNullElse(script, BatchScript.RUNS_ITS_ARGUMENTS)));
        }
        if (given.has("wrap")) {
            BatchScript wrapping = BatchScript.wrapping(given.value("wrap").orElseThrow());
            return Optional.of(withGiven(given.without("wrap").withOperands(List.of(wrapping.name())))
                            .withScript(wrapping.text()))
                    .filter(_ -> operands.isEmpty());
        }
        if (script != null) {
            return Optional.of(this);
        }
        try {
            int limit = BatchScript.LARGEST_BYTES + 1;
            return Optional.of(withScript(Text.decode(
                    operands.isEmpty()
                            ? files.readInput(limit)
                            : files.read(caller.absolute(operands.getFirst()), limit))));
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }

    public Order asChecked() {
        return withChecked(true);
    }

    /** With these options in place of any of the same names. Only for a script. */
    public Order withOptions(List<String> words) {
        Arguments more = LenientOptions.ofCommandLine(JobOptions.SBATCH, words);
        Arguments all =
                more.over(given.without(more.names().toArray(String[]::new))).withOperands(given.operands());
        return withGiven(all).withInForce(more.over(inForce));
    }
}
