package berth.service.install;

import berth.model.Problem;
import berth.model.Text;
import berth.os.Disk;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Every change to the machine goes through here, so that a dry run lists exactly what a real one does. */
public record Worklog(boolean isDry, Consumer<String> output) {
    interface Change {
        void make() throws IOException;
    }

    /** {@code what} is an order, as in "write /etc/berth/local.toml". */
    void change(String what, Change change) {
        try {
            if (!isDry) {
                change.make();
            }
        } catch (IOException failure) {
            String file = failure instanceof FileSystemException named ? named.getFile() + ": " : "";
            throw new Problem("cannot " + what + ": " + Text.printable(file) + Disk.reason(failure)
                    + "\nmend that, and run the command again");
        }
        say((isDry ? "would " : "done: ") + what);
    }

    /** A dry run shows the text too. */
    void write(Path file, String text, String purpose) {
        change("write " + file + ", " + purpose, () -> RootFiles.write(file, text));
        if (isDry) {
            text.lines().forEach(line -> say(("    " + line).stripTrailing()));
        }
    }

    void say(String lines) {
        output.accept(lines + "\n");
    }
}
