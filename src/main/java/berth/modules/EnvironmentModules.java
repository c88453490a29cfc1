package berth.modules;

import static java.util.Objects.requireNonNullElse;

import berth.engine.Host;
import berth.model.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Tcl module system, from version 4.5. It sees only the folders that are on MODULEPATH now. */
record EnvironmentModules(String program) implements ModuleSystem {
    private static final Pattern NOT_FOUND = Pattern.compile("Unable to locate a modulefile for '([^']+)'");
    private static final Pattern NEEDS =
            Pattern.compile("must be loaded first: ((?:(?!Loading |ERROR|WARNING)\\S+ ?)+)");
    private static final Pattern CONFLICT =
            Pattern.compile("Conflicting '?([^ ']+)'? is loaded|Might try \"module unload ([^\"]+)\"");

    @Override
    public String name() {
        return "Environment Modules";
    }

    @Override
    public boolean seesHierarchies() {
        return false;
    }

    @Override
    public List<Entry> read(Host host, String folder, Map<String, String> environment) {
        var only = new LinkedHashMap<>(environment);
        only.put(SiteEnvironment.MODULEPATH, folder);
        var machine = new ModuleHost(host);
        Function<String, Host.Reply> list =
                verb -> machine.run(List.of(program, "sh", verb, "--json"), only, "", TIME_TO_READ);
        return new Listings(machine, folder).ofAvail(list.apply("avail"), list.apply("whatis"));
    }

    @Override
    public Attempt.Failed explain(String messages) {
        Matcher found = NOT_FOUND.matcher(messages);
        if (found.find()) {
            return new Attempt.NotFound(found.group(1));
        }
        if (found.usePattern(NEEDS).find(0)) {
            return new Attempt.Needs(List.of(Text.words(found.group(1), ' ')));
        }
        return found.usePattern(CONFLICT).find(0)
                ? new Attempt.Conflict(Text.words(requireNonNullElse(found.group(1), found.group(2)), ' '))
                : new Attempt.Refused();
    }
}
