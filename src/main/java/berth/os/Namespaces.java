package berth.os;

import berth.model.Text;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** Whether this machine lets a task have a host name and a hosts file of its own. */
public final class Namespaces {
    private Namespaces() {}

    /** Has a shepherd try it, and gives the reason if that failed. */
    public static Optional<String> obstacle(Release release) {
        try {
            Process trial = new ProcessBuilder(release.shepherd().toString(), "/etc/hosts")
                    .redirectErrorStream(true)
                    .start();
            try (InputStream words = trial.getInputStream()) {
                String said = Text.decode(words.readAllBytes()).strip();
                return trial.onExit().join().exitValue() == 0
                        ? Optional.empty()
                        : Optional.of(said.isEmpty() ? "the attempt was killed" : said);
            }
        } catch (IOException failure) {
            return Optional.of(String.valueOf(failure.getMessage()));
        }
    }
}
