package berth.modules;

import static java.util.stream.Collectors.joining;

import berth.model.Node;
import berth.model.PathNames;
import berth.model.Site;
import berth.model.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a site adds to an environment: its variables, and its module paths. The rest is inherited as on a cluster, with
 * the modules that are loaded and the folders that the user has added. Each method returns the variables to set.
 */
public record SiteEnvironment(Site site) {
    static final String MODULEPATH = "MODULEPATH";

    /** The site that last set the environment up, and the module paths that it gave. */
    private static final String SITE = "BERTH_SITE";

    private static final String GIVEN_PATHS = "BERTH_MODULEPATH";

    private static final Map<String, String> NOTHING_LOADED =
            Map.of("_ModuleTable_Sz_", "0", "LOADEDMODULES", "", "_LMFILES_", "", "__LMOD_REF_COUNT_MODULEPATH", "");

    public boolean hasModules() {
        return !site.modulePaths().isEmpty()
                || site.nodes().stream().anyMatch(node -> !node.modulePaths().isEmpty());
    }

    /** Whether another site set the environment up, so that its modules and variables mean nothing here. */
    public boolean isForeign(Map<String, String> inherited) {
        return !inherited.getOrDefault(SITE, site.name()).equals(site.name());
    }

    /** For a shell that is on no node. A variable that the user has set is kept. */
    public Map<String, String> offTheNodes(Map<String, String> inherited) {
        boolean foreign = isForeign(inherited);
        boolean hasModules = hasModules();
        var changes = new LinkedHashMap<String, String>();
        if (!foreign && !hasModules && site.variables().isEmpty()) {
            return changes;
        }
        changes.put(SITE, site.name());
        if (foreign && inherited.containsKey(GIVEN_PATHS)) {
            changes.putAll(new TreeMap<>(NOTHING_LOADED));
        }
        if (hasModules || inherited.containsKey(GIVEN_PATHS)) {
            changes.putAll(paths(inherited, site.modulePaths()));
        }
        var defaults = new LinkedHashMap<String, String>();
        if (hasModules) {
            changes.putAll(Lmod.find(inherited).map(Lmod::variables).orElse(Map.of()));
            // Where this is unset, a login shell adds the machine's own module paths.
            defaults.put(
                    "MODULEPATH_ROOT",
                    site.modulePaths().isEmpty()
                            ? "/"
                            : PathNames.folderOf(site.modulePaths().getLast()));
        }
        site.variables().forEach(variable -> defaults.put(variable.name(), variable.value()));
        defaults.keySet().removeIf(name -> !foreign && inherited.containsKey(name));
        changes.putAll(defaults);
        return changes;
    }

    /** What to set after {@link #offTheNodes}, given the same environment. */
    public Map<String, String> on(Node node, Map<String, String> inherited) {
        return node.modulePaths().isEmpty() ? Map.of() : paths(inherited, site.modulePathsOn(node));
    }

    /** A path that was given before and is gone has been taken out by the user, and stays out. */
    private Map<String, String> paths(Map<String, String> inherited, List<String> wanted) {
        List<String> present = folders(inherited, MODULEPATH);
        List<String> given = present.isEmpty() ? List.of() : folders(inherited, GIVEN_PATHS);
        boolean foreign = isForeign(inherited);
        // Another site's hierarchy is taken to lie beside its paths.
        Predicate<String> stale = folder -> foreign
                ? given.stream().anyMatch(path -> folder.startsWith(PathNames.folderOf(path) + "/"))
                : given.contains(folder) && !wanted.contains(folder);
        List<String> kept = present.stream().filter(stale.negate()).toList();
        Stream<String> added =
                wanted.stream().filter(path -> !kept.contains(path) && (foreign || !given.contains(path)));
        var changes = new LinkedHashMap<String, String>();
        changes.put(MODULEPATH, Stream.concat(added, kept.stream()).collect(joining(":")));
        changes.put(GIVEN_PATHS, String.join(":", wanted));
        return changes;
    }

    static List<String> folders(Map<String, String> environment, String variable) {
        return Text.words(environment.getOrDefault(variable, ""), ':');
    }
}
