package berth.model;

import static java.util.Objects.requireNonNullElse;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a step runs, and what it inherits from its caller. It can be large, so it is kept apart from the job.
 *
 * @param script null when the first argument is the program
 * @param arguments for salloc's job, the command that salloc itself runs; none if it leaves the job to itself
 * @param limits soft resource limits in the kernel's order, with -1 for none
 * @param launch null unless {@code srun} starts it
 * @param rights set by a shared service, whatever its client says; else null
 */
public record Program(
        @Nullable String script,
        List<String> arguments,
        Map<String, String> environment,
        String folder,
        int umask,
        List<Long> limits,
        @Nullable Launch launch,
        @Nullable Rights rights) {
    public Program {
        arguments = List.copyOf(arguments);
        environment = Collections.unmodifiableMap(new LinkedHashMap<>(environment));
        limits = List.copyOf(limits);
    }

    public Program(
            @Nullable String script,
            List<String> arguments,
            Map<String, String> environment,
            String folder,
            int umask,
            List<Long> limits) {
        this(script, arguments, environment, folder, umask, limits, null, null);
    }

    public Program launchedBy(Launch how) {
        return new Program(script, arguments, environment, folder, umask, limits, how, rights);
    }

    public Program within(@Nullable Rights granted) {
        return new Program(script, arguments, environment, folder, umask, limits, launch, granted);
    }

    public Launch launchOrPlain() {
        return requireNonNullElse(launch, Launch.PLAIN);
    }

    /** The folders in which its commands are looked for. */
    public List<String> searchPath() {
        return Text.split(environment.getOrDefault("PATH", "/usr/local/bin:/usr/bin:/bin"), ':');
    }

    public Program in(String otherFolder) {
        return new Program(script, arguments, environment, otherFolder, umask, limits, launch, rights);
    }

    public Program withDefault(String variable, String value) {
        var more = new LinkedHashMap<>(environment);
        more.putIfAbsent(variable, value);
        return new Program(script, arguments, more, folder, umask, limits, launch, rights);
    }
}
