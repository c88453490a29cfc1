package berth.modules;

import berth.engine.Host;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The program behind {@code module}. */
public sealed interface ModuleSystem permits Lmod, EnvironmentModules {
    /** A tree of 5,000 Tcl files takes half a minute on a quick disk. */
    Duration TIME_TO_READ = Duration.ofMinutes(5);

    /** The one that has set this environment up; or else an Lmod that is installed. */
    static Optional<ModuleSystem> of(Map<String, String> environment, Host host) {
        String other = environment.getOrDefault("MODULES_CMD", "");
        boolean lmodCameLast =
                environment.getOrDefault("LMOD_CMD", "").startsWith(environment.getOrDefault("MODULESHOME", "") + "/");
        return other.isEmpty() || lmodCameLast
                ? Lmod.on(host, environment).map(ModuleSystem.class::cast)
                : Optional.of(new EnvironmentModules(other));
    }

    String name();

    /** It takes a language and then the arguments of {@code module}, and prints code in that language. */
    String program();

    /** Whether {@link #read} also finds the modules that appear only once another is loaded. */
    boolean seesHierarchies();

    /** All the modules of one folder of MODULEPATH. This runs their files. */
    List<Entry> read(Host host, String folder, Map<String, String> environment);

    /** Why a command failed, from its messages, in which each run of white space is one space. */
    Attempt.Failed explain(String messages);
}
