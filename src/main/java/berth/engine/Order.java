package berth.engine;

import berth.model.Caller;
import berth.slurm.option.Arguments;
import java.util.Map;

/**
 * A batch job as the user wrote it. Each engine reads it by its own rules, since a real Slurm has options that berth's
 * service refuses and plug-ins that berth has never heard of.
 *
 * @param given sbatch's options and the script with its arguments; or, after "--", a command
 * @param inForce as much as can be made out of those options, the variables and the script's directives together
 * @param defaults variables that the job gets unless it has them already
 */
public record Order(String key, Caller caller, Arguments given, Arguments inForce, Map<String, String> defaults) {
    public Order {
        defaults = Map.copyOf(defaults);
    }
}
