package berth.os;

import static java.util.Objects.requireNonNullElse;

import berth.model.Problem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The relocatable folder that this program runs from. scripts/build lays it out. */
public record Release(Path folder) {
    public static Release current() {
        String folder = System.getProperty("berth.release");
        if (folder == null) {
            throw new Problem("start berth with its own command, not with java");
        }
        return new Release(Path.of(folder));
    }

    public static String version() {
        return requireNonNullElse(Release.class.getPackage().getImplementationVersion(), "unreleased");
    }

    /** False once it has been moved or removed. */
    public boolean isInPlace() {
        return Files.exists(shepherd());
    }

    public Path bin() {
        return folder.resolve("bin");
    }

    /** Slurm's commands, by their own names. */
    public Path commands() {
        return folder.resolve("libexec/commands");
    }

    /** Views of simulated devices, under the names of the vendors' tools. For simulated sites only. */
    public Path tools() {
        return folder.resolve("libexec/tools");
    }

    /** The bundled sites: NAME.toml, with its modules in NAME/. */
    public Path sites() {
        return folder.resolve("sites");
    }

    /** Man pages and completions. */
    public Path share() {
        return folder.resolve("share");
    }

    public Path shepherd() {
        return folder.resolve("libexec/berth-shepherd");
    }

    public Path serviceStarter() {
        return folder.resolve("libexec/start-service");
    }

    /** A script that starts an MPI rank on a simulated node. */
    public Path simulatedRank() {
        return folder.resolve("libexec/shell/simulated-rank.sh");
    }

    public Path exampleSite() {
        return folder.resolve("examples/box.toml");
    }

    public Path jar() {
        return lib().resolve("berth.jar");
    }

    public Path lib() {
        return folder.resolve("lib");
    }

    /** The command that runs another of berth's Java programs, as the relay would. It must start in {@link #lib}. */
    public List<String> java(Class<?> main) {
        return List.of(
                folder.resolve("runtime/bin/java").toString(),
                "@" + lib().resolve("jvm.options"),
                "-XX:AOTCache=" + lib().resolve("berth.aot"),
                "-cp",
                "berth.jar",
                main.getName());
    }
}
