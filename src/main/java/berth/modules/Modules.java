package berth.modules;

import berth.engine.Host;
import berth.model.Caller;
import berth.model.Node;
import berth.model.Site;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A target's modules, as a job that the caller submits would find them. Each folder is read at most once. */
public final class Modules {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final Host host;
    private final Caller caller;
    private final Optional<SiteEnvironment> site;
    private final Cache cache;
    private final Optional<ModuleSystem> system;
    private final Map<String, List<Entry>> byFolder = new HashMap<>();

    private Modules(Host host, Caller caller, Optional<Site> site, boolean trustsCache) {
        this.host = host;
        this.caller = caller;
        this.site = site.map(SiteEnvironment::new);
        this.cache = new Cache(new ModuleHost(host), caller, trustsCache);
        this.system = areTheSites()
                ? Lmod.on(host, caller.environment()).map(ModuleSystem.class::cast)
                : ModuleSystem.of(caller.environment(), host);
    }

    /** The site is empty where berth does not run the jobs, and so cannot give them modules. */
    public static Modules of(Host host, Caller caller, Optional<Site> site) {
        return new Modules(host, caller, site, true);
    }

    /** Reads each folder again, whether or not it seems to have changed. */
    public static Modules afresh(Host host, Caller caller, Optional<Site> site) {
        return new Modules(host, caller, site, false);
    }

    /** Whether the site names module paths. Otherwise a job has only what its submitter's shell has. */
    public boolean areTheSites() {
        return site.filter(SiteEnvironment::hasModules).isPresent();
    }

    /** What to say where no tree has a folder. */
    public static String noPaths(boolean hasASite) {
        return "there are no modules here: MODULEPATH is not set"
                + (hasASite ? ", and the site names no module_paths" : "; run this from a login shell");
    }

    /** Empty if none is installed. */
    public Optional<ModuleSystem> system() {
        return system;
    }

    /** Of all the target's nodes. */
    public List<Tree> trees() {
        return trees(site.map(it -> it.site().nodes()).orElse(List.of()), caller.environment());
    }

    /** One for each set of module paths among the nodes, for a job that inherits these variables. */
    public List<Tree> trees(List<Node> nodes, Map<String, String> inherited) {
        var common = new HashMap<>(inherited);
        site.ifPresent(it -> common.putAll(it.offTheNodes(inherited)));
        if (site.isEmpty() || nodes.isEmpty()) {
            return List.of(new Tree(List.of(), common));
        }
        return nodes.stream()
                .collect(Collectors.groupingBy(Node::modulePaths, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(alike -> {
                    var environment = new HashMap<>(common);
                    environment.putAll(site.get().on(alike.getFirst(), inherited));
                    return new Tree(alike.stream().map(Node::name).toList(), environment);
                })
                .toList();
    }

    public Shell shell(Tree tree) {
        return new Shell(host, installed(), tree.environment(), caller.folder());
    }

    /** A folder that a loaded module has put on MODULEPATH is read as part of its hierarchy, and not again. */
    public Catalog catalog(Tree tree) {
        var read = new LinkedHashMap<String, List<Entry>>();
        var opened = new HashSet<String>();
        List<String> present = new ModuleHost(host)
                .those(tree.absoluteFolders(caller), status -> status.kind() == Host.Status.Kind.FOLDER);
        // Modules put their folders in front, so the top of a hierarchy tends to come last.
        for (String folder : present.reversed()) {
            if (!opened.contains(folder)) {
                List<Entry> entries = entries(folder, tree);
                Set<String> below = Catalog.openedBy(entries);
                read.keySet().removeAll(below);
                opened.addAll(below);
                read.putFirst(folder, entries);
            }
        }
        return new Catalog(read.values().stream().flatMap(List::stream).toList());
    }

    /** For a job that could get any of these nodes. None stands for nodes that are unknown. */
    public Substitute substitute(String word, List<Node> nodes) {
        List<Tree> trees = trees(nodes, caller.environment());
        if (trees.stream().allMatch(tree -> tree.folders().isEmpty())) {
            return site.isPresent() ? new Substitute.Absent() : new Substitute.Present();
        }
        if (system.isEmpty() || !isPlainName(word)) {
            return new Substitute.Present();
        }
        List<Catalog> catalogs = trees.stream().map(this::catalog).toList();
        if (catalogs.stream().anyMatch(catalog -> !catalog.meantBy(word).isEmpty())
                || trees.stream().anyMatch(tree -> isAlias(word, tree))) {
            return new Substitute.Present();
        }
        Catalog first = catalogs.getFirst();
        Optional<Entry> everywhere = Kin.of(word, first).stream()
                .filter(entry -> catalogs.stream()
                        .noneMatch(catalog -> catalog.meantBy(entry.fullName()).isEmpty()))
                .findFirst();
        return everywhere
                .<Substitute>map(
                        entry -> new Substitute.Mapped(first.waysToLoad(entry).getFirst()))
                .orElseGet(Substitute.Absent::new);
    }

    /** Whether it can only mean a module of the tree: it is no option, and no path that leads elsewhere. */
    public static boolean isPlainName(String word) {
        return word.matches("\\w[\\w.+/-]{0,255}") && !word.contains("/..");
    }

    private boolean isAlias(String word, Tree tree) {
        return shell(tree).attempt(List.of("is-avail", word), PATIENCE) instanceof Attempt.Done;
    }

    private List<Entry> entries(String folder, Tree tree) {
        ModuleSystem reader = installed();
        String siteName = areTheSites() ? site.orElseThrow().site().name() : "";
        return byFolder.computeIfAbsent(
                folder,
                _ -> cache.entries(
                        folder,
                        reader.program() + "\n" + siteName,
                        () -> reader.read(host, folder, tree.environment())));
    }

    private ModuleSystem installed() {
        return system.orElseThrow(Lmod::missing);
    }
}
