package berth.modules;

import berth.engine.Host;
import berth.model.Problem;
import berth.model.Text;
import berth.os.Disk;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An installation of Lmod, by the folder that it calls LMOD_PKG. */
public record Lmod(String folder) implements ModuleSystem {

    private static final String PROGRAM = "/libexec/lmod";
    private static final List<String> USUAL_FOLDERS = List.of(
            "/usr/share/lmod/lmod",
            "/usr/local/lmod/lmod",
            "/opt/apps/lmod/lmod",
            "/opt/lmod/lmod",
            "/opt/ohpc/admin/lmod/lmod");

    private static final Pattern NOT_FOUND =
            Pattern.compile("(?:are unknown|cannot be loaded as requested): \"([^\"]+)\"");
    private static final String LIST = ": (.*?) ?(?:While processing|$)";
    private static final Pattern NEEDS_ALL = Pattern.compile("without these module\\(s\\) loaded" + LIST);
    private static final Pattern NEEDS_ONE = Pattern.compile("one of these module\\(s\\) must be loaded" + LIST);
    private static final Pattern CONFLICT = Pattern.compile("because these module\\(s\\) are loaded" + LIST);
    private static final Pattern NO_SWAP =
            Pattern.compile("(?:You already have|unload the loaded version of) \"?([^ \"]+)");

    /** The one that the environment names, which is not looked at, since the service opens no user's path. */
    public static Optional<Lmod> find(Map<String, String> environment) {
        return named(environment)
                .or(() -> usual().filter(lmod -> Files.isExecutable(Disk.path(lmod.program())))
                        .findFirst());
    }

    /** The one that the environment names, or else one in a usual place; empty unless it is installed. */
    static Optional<Lmod> on(Host host, Map<String, String> environment) {
        List<String> programs = named(environment)
                .map(Stream::of)
                .orElseGet(Lmod::usual)
                .map(Lmod::program)
                .toList();
        return new ModuleHost(host)
                .those(programs, Host.Status::executable).stream()
                        .findFirst()
                        .flatMap(program -> named(Map.of("LMOD_CMD", program)));
    }

    private static Stream<Lmod> usual() {
        return Stream.concat(
                named(System.getenv()).stream(), USUAL_FOLDERS.stream().map(Lmod::new));
    }

    private static Optional<Lmod> named(Map<String, String> environment) {
        String program = environment.getOrDefault("LMOD_CMD", "");
        return Stream.of(
                        environment.getOrDefault("LMOD_PKG", ""),
                        program.endsWith(PROGRAM) ? program.substring(0, program.length() - PROGRAM.length()) : "")
                .filter(folder -> folder.startsWith("/"))
                .findFirst()
                .map(Lmod::new);
    }

    public static Problem missing() {
        return new Problem(
                "modules need Lmod, which is not installed; install the package lmod, or set LMOD_PKG to its folder");
    }

    /** Scripts use these to find Lmod's files for their own language. */
    Map<String, String> variables() {
        return new TreeMap<>(Map.of(
                "LMOD_PKG", folder, "LMOD_CMD", program(), "LMOD_DIR", folder + "/libexec", "MODULESHOME", folder));
    }

    @Override
    public String name() {
        return "Lmod";
    }

    @Override
    public String program() {
        return folder + PROGRAM;
    }

    @Override
    public boolean seesHierarchies() {
        return true;
    }

    @Override
    public List<Entry> read(Host host, String tree, Map<String, String> environment) {
        var fresh = new LinkedHashMap<>(environment);
        fresh.keySet()
                .removeIf(name ->
                        name.startsWith("_ModuleTable") || name.equals("LOADEDMODULES") || name.equals("LMOD_TRACING"));
        fresh.put(SiteEnvironment.MODULEPATH, tree);
        var machine = new ModuleHost(host);
        return new Listings(machine, tree)
                .ofSpider(machine.run(
                        List.of(folder + "/libexec/spider", "-o", "spider-json", tree), fresh, "", TIME_TO_READ));
    }

    @Override
    public Attempt.Failed explain(String messages) {
        return names(NOT_FOUND, messages)
                .<Attempt.Failed>map(names -> new Attempt.NotFound(names.getFirst()))
                .or(() -> names(NEEDS_ALL, messages)
                        .map(all -> new Attempt.Needs(all.stream().map(List::of).toList())))
                .or(() -> names(NEEDS_ONE, messages).map(any -> new Attempt.Needs(List.of(any))))
                .or(() -> names(CONFLICT, messages)
                        .or(() -> names(NO_SWAP, messages))
                        .map(Attempt.Conflict::new))
                .orElseGet(Attempt.Refused::new);
    }

    private static Optional<List<String>> names(Pattern message, String messages) {
        Matcher found = message.matcher(messages);
        return found.find()
                ? Optional.of(Text.words(found.group(1).replace(',', ' '), ' ')).filter(names -> !names.isEmpty())
                : Optional.empty();
    }
}
