package berth.advice.check.body;

import berth.advice.check.Subject;
import berth.advice.shell.Word;
import berth.engine.Host;
import berth.model.Text;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** Reads the files that a script runs, with one character for each byte. */
final class ProgramFiles {
    /** Only so much of a file is read. */
    static final int MOST_BYTES = 4 << 20;

    private ProgramFiles() {}

    /** Empty if the file cannot be found, as when the script builds it. */
    static Optional<String> content(Subject subject, Word file) {
        return file.value()
                .map(name -> name.startsWith("/") ? name : subject.request().folder() + "/" + name)
                .flatMap(path -> read(subject.host(), path));
    }

    /** The first of that name on the submitter's PATH. */
    static Optional<String> onPath(Subject subject, String name) {
        return Text.words(subject.caller().variable("PATH").orElse(""), ':').stream()
                .filter(folder -> folder.startsWith("/"))
                .flatMap(folder -> read(subject.host(), folder + "/" + name).stream())
                .findFirst();
    }

    private static Optional<String> read(Host host, String path) {
        try {
            return host.inspect(path).kind() == Host.Status.Kind.FILE
                    ? Optional.of(new String(host.read(path, MOST_BYTES), StandardCharsets.ISO_8859_1))
                    : Optional.empty();
        } catch (IOException _) {
            return Optional.empty();
        }
    }
}
