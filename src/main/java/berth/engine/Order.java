package berth.engine;

import berth.model.Caller;
import berth.slurm.option.Arguments;
import java.util.Map;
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
 */
public record Order(
        String key,
        Caller caller,
        Arguments given,
        Arguments inForce,
        Map<String, String> defaults,
        @Nullable String script,
        boolean checked) {
    public Order {
        defaults = Map.copyOf(defaults);
    }

    public Order(String key, Caller caller, Arguments given, Arguments inForce, Map<String, String> defaults) {
        this(key, caller, given, inForce, defaults, null, false);
    }

    public Order withScript(String text) {
        return new Order(key, caller, given, inForce, defaults, text, checked);
    }

    public Order asChecked() {
        return new Order(key, caller, given, inForce, defaults, script, true);
    }
}
