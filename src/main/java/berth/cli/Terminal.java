package berth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.model.Caller;
import berth.model.Text;
import berth.os.Machine;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The controlling terminal, which still reaches the user when the standard streams are piped or redirected. */
public final class Terminal {
    private static final String DEVICE = "/dev/tty";
    private static final int GROUP_FIELD = 2;
    private static final int FOREGROUND_GROUP_FIELD = 5;

    private Terminal() {}

    /** A script gives its background commands /dev/null as input, and must not have each of them ask. */
    public static boolean canAsk(Caller caller) {
        Caller.Terminals terminals = caller.terminals();
        boolean onATerminal = terminals.input() || terminals.output() || terminals.error();
        List<String> fields = Machine.THIS.processFields("self");
        return onATerminal && !inputIsNothing() && fields.get(GROUP_FIELD).equals(fields.get(FOREGROUND_GROUP_FIELD));
    }

    public static boolean inputIsNothing() {
        return sameFile("/proc/self/fd/0", "/dev/null");
    }

    public static boolean outputAndErrorsMix() {
        return sameFile("/proc/self/fd/1", "/proc/self/fd/2");
    }

    public static void print(String text) {
        try (OutputStream terminal = new FileOutputStream(DEVICE)) {
            terminal.write(Text.encode(text));
        } catch (IOException hungUp) {
            // There is nobody left to tell.
        }
    }

    /** Reads one line and no more, so that what is typed after it is left for the shell. */
    public static Optional<String> readLine() {
        byte[] line = new byte[256];
        try (InputStream terminal = new FileInputStream(DEVICE)) {
            int size = terminal.read(line);
            return size < 0 ? Optional.empty() : Optional.of(new String(line, 0, size, UTF_8).strip());
        } catch (IOException hungUp) {
            return Optional.empty();
        }
    }

    private static boolean sameFile(String one, String other) {
        try {
            return Files.isSameFile(Path.of(one), Path.of(other));
        } catch (IOException closed) {
            return false;
        }
    }
}
