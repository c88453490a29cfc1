package berth.modules;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A shell's variables, in which {@code module} commands are tried without a shell. Nothing is kept of what they do. */
public record Shell(ModuleSystem system, Map<String, String> environment, String folder) {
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
        Invocation.Reply reply = new Invocation(words, variables, folder).run(patience);
        Changes changes = Changes.read(reply.out());
        return reply.status() == 0 && !changes.failed()
                ? new Attempt.Done(new Shell(system, changes.appliedTo(environment), folder), changes.hasOtherCode())
                : system.explain(reply.errors().replaceAll("\\s+", " "));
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
        return SiteEnvironment.folders(environment, "_LMFILES_").stream()
                .map(Requirements::textOf)
                .filter(text -> text.contains(SiteEnvironment.MODULEPATH) || text.contains("module use"))
                .flatMap(text -> READS_VARIABLE.matcher(text).results())
                .map(read -> read.group(1));
    }
}
