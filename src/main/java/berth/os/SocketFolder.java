package berth.os;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;

/** A folder of sockets. An address holds only 107 bytes, so a long path is named through a descriptor. */
public final class SocketFolder {
    private static final String SHORT_PLAIN_PATH = "\\p{ASCII}{1,70}";

    private final String prefix;

    /** The descriptor, if one is needed, stays open for the life of the process. */
    public SocketFolder(Path folder) throws IOException {
        String name = Disk.name(folder);
        prefix = name.matches(SHORT_PLAIN_PATH) ? name : "/proc/self/fd/" + Libc.openPath(name);
    }

    public UnixDomainSocketAddress address(String name) {
        return UnixDomainSocketAddress.of(prefix + "/" + name);
    }
}
