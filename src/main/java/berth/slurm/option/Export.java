package berth.slurm.option;

import berth.model.Caller;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.JobVariables;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The {@code --export} and {@code --export-file} options: which variables a job gets from its caller. */
public final class Export {
    /** Slurm runs a login shell to find these; berth takes them from the caller and runs no profile. */
    private static final List<String> LOGIN_VARIABLES = List.of("HOME", "USER", "LOGNAME", "SHELL");

    private static final String LOGIN_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

    /** Quotes keep a comma, and stay in the value. */
    private static final Pattern ITEM = Pattern.compile("(?:[^,'\"]++|'[^']*+'|\"[^\"]*+\"|['\"])++");

    private Export() {}

    /** All of a batch script's environment, but for the variables that describe its job. */
    public static Map<String, String> forScript(Arguments options, Caller caller, UserFiles files) {
        Optional<Map<String, String>> inFile = options.value("export-file", path -> read(path, caller, files));
        Optional<String> option = options.value("export");
        Map<String, String> environment =
                inFile.isEmpty() ? environment(option, caller) : inherited(caller, _ -> false);
        inFile.ifPresent(variables -> {
            environment.putAll(variables);
            List<String> items = items(option.orElse(""));
            environment.putAll(inherited(caller, items::contains));
            environment.putAll(assignments(items));
        });
        if (options.has("get-user-env")) {
            addLogin(environment, caller);
        }
        environment.putAll(InheritedOptions.variables(options));
        return environment;
    }

    public static Map<String, String> environment(Optional<String> option, Caller caller) {
        if (option.isEmpty()) {
            return inherited(caller, _ -> true);
        }
        List<String> items = items(option.get());
        boolean all = items.stream().anyMatch("ALL"::equalsIgnoreCase);
        Map<String, String> environment = inherited(caller, name -> all || items.contains(name));
        if (!all && !items.equals(List.of("NIL"))) {
            addLogin(environment, caller);
        }
        environment.putAll(assignments(items));
        option.filter(value -> !value.equalsIgnoreCase("ALL"))
                .ifPresent(value -> environment.put("SLURM_EXPORT_ENV", value));
        return environment;
    }

    private static List<String> items(String option) {
        return ITEM.matcher(option).results().map(MatchResult::group).toList();
    }

    /** Slurm's own variables always pass, except those that describe another job. */
    private static Map<String, String> inherited(Caller caller, Predicate<String> wanted) {
        Map<String, String> environment =
                LinkedHashMap.newLinkedHashMap(caller.environment().size());
        boolean inAJob = caller.variable("SLURM_JOB_ID").isPresent();
        caller.environment().forEach((name, value) -> {
            boolean anothers = JobVariables.isOwnedByAJob(name) && (inAJob || !JobVariables.choosesBinding(name));
            if ((wanted.test(name) || name.startsWith("SLURM_")) && !anothers) {
                environment.put(name, value);
            }
        });
        return environment;
    }

    private static void addLogin(Map<String, String> environment, Caller caller) {
        LOGIN_VARIABLES.forEach(name -> caller.variable(name).ifPresent(value -> environment.putIfAbsent(name, value)));
        environment.putIfAbsent("PATH", LOGIN_PATH);
        environment.put("SLURM_GET_USER_ENV", "1");
    }

    private static Map<String, String> assignments(List<String> items) {
        var variables = new LinkedHashMap<String, String>();
        for (String item : items) {
            int equals = item.indexOf('=');
            if (equals == 0) {
                throw BadOption.invalid("--export", "a name must come before each =");
            }
            if (equals > 0) {
                variables.put(item.substring(0, equals), item.substring(equals + 1));
            }
        }
        return variables;
    }

    /** A number from 3 up is a descriptor of the caller's. */
    private static Map<String, String> read(String name, Caller caller, UserFiles files) {
        String path = name.matches("[3-9]|[1-9]\\d{1,5}") ? "/dev/fd/" + name : caller.absolute(name);
        try {
            return assignments(Text.words(files.text(path), '\0'));
        } catch (IOException failure) {
            throw new Problem(
                    "Could not open user environment file " + Text.printable(name) + "\n" + failure.getMessage());
        }
    }
}
