package berth.cluster;

import berth.model.Caller;
import berth.model.Text;
import berth.os.Disk;
import berth.os.Frame;
import berth.os.Release;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The programs on the caller's PATH, where berth's own under the same names do not count. */
public record RealPrograms(Release release, Caller caller) {
    /** As the relay's real.c finds it. */
    public Optional<Path> find(String name) {
        return Text.words(caller.variable("PATH").orElse("/usr/local/bin:/usr/bin:/bin"), ':').stream()
                .filter(folder -> folder.startsWith("/"))
                .map(folder -> Disk.path(folder + "/" + name))
                .filter(RealPrograms::isReal)
                .findFirst();
    }

    /**
     * Through the relay, since a JVM can give a child neither exact bytes nor the caller's limits. The program is in a
     * session of its own, out of Ctrl-C's reach.
     */
    public Process start(List<String> words, Map<String, String> environment, String folder) throws IOException {
        Process process = new ProcessBuilder(release.bin().resolve("berth").toString(), "--exec-described").start();
        process.getOutputStream()
                .write(Frame.encode(List.of(
                        Frame.ofAll("arguments", words),
                        Frame.ofVariables(environment),
                        Frame.of("folder", folder),
                        Frame.ofAll("limits", caller.limits()))));
        process.getOutputStream().flush();
        return process;
    }

    private static boolean isReal(Path file) {
        try {
            return Files.isRegularFile(file)
                    && Files.isExecutable(file)
                    && !file.toRealPath().endsWith("berth");
        } catch (IOException removed) {
            return false;
        }
    }
}
