package berth.os;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A regular file, held by a descriptor that opens nothing. An administrator reads output at paths that other users
 * choose, who could otherwise put a device or a FIFO there between the check and the opening.
 */
public final class RegularFile implements AutoCloseable {
    private final int descriptor;

    private RegularFile(int descriptor) {
        this.descriptor = descriptor;
    }

    public static RegularFile at(String name) throws IOException {
        var file = new RegularFile(Libc.openPath(name));
        if (!Files.isRegularFile(file.path())) {
            file.close();
            throw new IOException("not a regular file");
        }
        return file;
    }

    /** Leads to this file until it is closed, whatever becomes of its name. */
    public Path path() {
        return Path.of("/proc/self/fd/" + descriptor);
    }

    @Override
    public void close() {
        Libc.close(descriptor);
    }
}
