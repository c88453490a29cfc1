package berth.modules;

import berth.engine.Host;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A shell's variables, in which {@code module} commands are tried without a shell. Nothing is kept of what they do. */
public record Shell(Host host, ModuleSystem system, Map<String, String> environment, String folder) {
    /** So that messages are the system's own, in English and without colour. */
    private static final Map<String, String> PLAIN_MESSAGES = Map.of(
            "LMOD_LANG",
            "en",
            "LMOD_SITE_MSG_FILE",
            "/",
            "LMOD_COLORIZE",
            "no",
            "LMOD_REDIRECT",
            "no",
            "MODULES_COLOR",
            "never");

    private static final Pattern EXECUTES = Pattern.compile("\\bexecute\\s*[({]|puts +stdout");
    private static final Pattern READS_VARIABLE = Pattern.compile("env[ (\"']+(\\w+)");

    public Shell {
        environment = Map.copyOf(environment);
    }

    /** Runs module files. It asks for Python's code, which is easier to read than a shell's, and runs none of that. */
    public Attempt attempt(List<String> arguments, Duration patience) {
        var variables = new HashMap<>(environment);
        variables.putAll(PLAIN_MESSAGES);
        List<String> words = Stream.concat(Stream.of(system.program(), "python"), arguments.stream())
                .toList();
        Host.Reply reply = new ModuleHost(host).run(words, variables, folder, patience);
        Changes changes = Changes.read(reply.out());
        if (reply.status() != 0 || changes.failed()) {
            return system.explain(reply.errors().replaceAll("\\s+", " "));
        }
        var after = new Shell(host, system, changes.appliedTo(environment), folder);
        // Lmod gives what a file would execute only to a real shell.
        boolean executes = texts(after.files().stream()
                        .filter(file -> !files().contains(file))
                        .toList())
                .anyMatch(EXECUTES.asPredicate());
        return new Attempt.Done(after, executes || changes.hasOtherCode());
    }

    /** Their full names. */
    public List<String> loaded() {
        return SiteEnvironment.folders(environment, "LOADEDMODULES");
    }

    public boolean has(String word) {
        return loaded().stream().anyMatch(name -> Entry.means(word, name));
    }

    /** The variables that are read by those loaded module files which change MODULEPATH. */
    public Stream<String> variablesThatChooseFolders() {
        return texts(files())
                .filter(text -> text.contains(SiteEnvironment.MODULEPATH) || text.contains("module use"))
                .flatMap(text -> READS_VARIABLE.matcher(text).results())
                .map(read -> read.group(1));
    }

    private List<String> files() {
        return SiteEnvironment.folders(environment, "_LMFILES_");
    }

    private Stream<String> texts(List<String> files) {
        return new ModuleHost(host).texts(files).values().stream();
    }
}
