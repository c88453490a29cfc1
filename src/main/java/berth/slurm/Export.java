package berth.slurm;

import berth.model.Caller;
import berth.model.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The {@code --export} option: which of the caller's variables a job gets. */
public final class Export {
    /** Slurm runs a login shell to find these; berth takes them from the caller and runs no profile. */
    private static final List<String> LOGIN_VARIABLES = List.of("HOME", "USER", "LOGNAME", "SHELL");

    private static final String LOGIN_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

    private Export() {}

    public static Map<String, String> environment(Optional<String> option, Caller caller) {
        List<String> items = Text.split(option.orElse("ALL"), ',');
        boolean all = items.stream().anyMatch("ALL"::equalsIgnoreCase);
        var environment = new LinkedHashMap<String, String>();
        caller.environment().forEach((name, value) -> {
            boolean passes = all || name.startsWith("SLURM_") || LOGIN_VARIABLES.contains(name) || items.contains(name);
            if (passes && !JobVariables.isOwnedByAJob(name)) {
                environment.put(name, value);
            }
        });
        if (!all) {
            environment.putIfAbsent("PATH", LOGIN_PATH);
            environment.put("SLURM_GET_USER_ENV", "1");
        }
        for (String item : items) {
            int equals = item.indexOf('=');
            if (equals == 0) {
                throw new BadOption(
                        BadOption.Kind.VALUE, "Invalid --export specification\na name must come before each =");
            }
            if (equals > 0) {
                environment.put(item.substring(0, equals), item.substring(equals + 1));
            }
        }
        option.ifPresent(value -> environment.put("SLURM_EXPORT_ENV", value));
        return environment;
    }
}
