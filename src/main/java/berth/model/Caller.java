package berth.model;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The process that the user started, as the relay found it.
 *
 * @param folder empty if it has been deleted
 * @param limits as in {@link Program}
 */
public record Caller(
        List<String> arguments,
        Map<String, String> environment,
        String folder,
        int umask,
        long session,
        Terminals terminals,
        List<Long> limits) {

    /** Which of its standard streams are terminals. */
    public record Terminals(boolean input, boolean output, boolean error) {}

    public Caller {
        arguments = List.copyOf(arguments);
        environment = Collections.unmodifiableMap(new LinkedHashMap<>(environment));
        limits = List.copyOf(limits);
    }

    /** An empty variable counts as unset. */
    public Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
    }

    public String absolute(String path) {
        if (folder.isEmpty() && !path.startsWith("/")) {
            throw new Problem("the current folder has been deleted; change to one that exists");
        }
        return PathNames.resolve(folder, path);
    }

    /** As if it had changed to that folder. */
    public Caller in(String other) {
        var variables = new LinkedHashMap<>(environment);
        variables.replace("PWD", other);
        return new Caller(arguments, variables, other, umask, session, terminals, limits);
    }

    public ZoneId timeZone() {
        try {
            // In TZ, "UTC+3" is west of Greenwich; to Java it is east.
            return variable("TZ")
                    .map(zone -> zone.replaceFirst("^:", ""))
                    .map(zone -> zone.matches("[A-Za-z]{3,}[+-]?\\d{1,2}")
                            ? ZoneOffset.ofHours(-Integer.parseInt(zone.replaceFirst("[A-Za-z]+", "")))
                            : ZoneId.of(zone))
                    .orElseGet(ZoneId::systemDefault);
        } catch (DateTimeException unknownZone) {
            return ZoneId.systemDefault();
        }
    }

    /** Where berth keeps what it must remember for the user. Empty if there is no home. */
    public Optional<String> stateFolder() {
        return ownFolder("XDG_STATE_HOME", ".local/state");
    }

    /** Where berth keeps one kind of the user's files. Empty if there is no home. */
    public Optional<String> ownFolder(String xdgVariable, String inHome) {
        Optional<String> home = variable("BERTH_HOME");
        if (home.isPresent() && !home.get().startsWith("/")) {
            throw new Problem("BERTH_HOME must be an absolute path, not " + Text.printable(home.get()));
        }
        Predicate<String> absolute = path -> path.startsWith("/");
        return home.or(() -> variable(xdgVariable).filter(absolute).map(folder -> folder + "/berth"))
                .or(() -> variable("HOME").filter(absolute).map(folder -> folder + "/" + inHome + "/berth"));
    }

    /** For what can be worked out again. */
    public Optional<String> cacheFolder() {
        return ownFolder("XDG_CACHE_HOME", ".cache")
                .map(own -> variable("BERTH_HOME").isPresent() ? own + "/cache" : own);
    }
}
