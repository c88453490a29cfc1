package berth.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import berth.model.Rights;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Method;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The process at the other end of a Unix socket, as the kernel recorded it when it connected. */
public record Peer(long uid, long gid, Rights rights) {
    private static final int SOL_SOCKET = 1;
    private static final int SO_PEERCRED = 17;
    private static final int SO_PEERGROUPS = 59;
    private static final int ERANGE = 34;

    /** A line of /proc/PID/limits: a name in 26 columns, the soft limit, and the hard. */
    private static final Pattern LIMIT = Pattern.compile("(?m)^Max .{22}\\w+ +(\\w+)");

    private static final Method DESCRIPTOR = descriptorMethod();

    static Peer of(SocketChannel channel) throws IOException {
        int socket = descriptor(channel);
        List<Long> credentials = credentials(socket);
        long uid = credentials.get(1);
        return new Peer(
                uid,
                credentials.get(2),
                new Rights(option(socket, SO_PEERGROUPS), hardLimits(credentials.getFirst(), uid)));
    }

    static long uidOf(SocketChannel channel) throws IOException {
        return credentials(descriptor(channel)).get(1);
    }

    /** The pid, the uid and the gid. */
    private static List<Long> credentials(int socket) throws IOException {
        List<Long> credentials = option(socket, SO_PEERCRED);
        if (credentials.size() < 3) {
            throw new IOException("the kernel does not say who is calling");
        }
        return credentials;
    }

    /** Java's own form of SO_PEERCRED leaves out the pid and the numbers. The JVM is told to export this method. */
    private static int descriptor(SocketChannel channel) {
        try {
            return (int) DESCRIPTOR.invoke(channel);
        } catch (ReflectiveOperationException failure) {
            throw new LinkageError("this Java runtime hides a socket's descriptor", failure);
        }
    }

    private static Method descriptorMethod() {
        try {
            return Class.forName("sun.nio.ch.SelChImpl").getMethod("getFDVal");
        } catch (ReflectiveOperationException failure) {
            throw new LinkageError("this Java runtime has another kind of socket", failure);
        }
    }

    /** Empty if the kernel lacks the option. */
    private static List<Long> option(int socket, int name) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment size = arena.allocateFrom(JAVA_INT, 64 * Integer.BYTES);
            while (true) {
                MemorySegment value = arena.allocate(size.get(JAVA_INT, 0), Integer.BYTES);
                Native.Result result =
                        Libc.call("getsockopt", socket, SOL_SOCKET, name, value.address(), size.address());
                if (result.asInt() == 0) {
                    return Users.ids(value.asSlice(0, size.get(JAVA_INT, 0)));
                }
                if (result.errno() != ERANGE) {
                    return List.of();
                }
            }
        }
    }

    /** A process outside this one's pid namespace has the pid 0. One that has gone may have left its pid to another. */
    private static List<Long> hardLimits(long pid, long uid) throws IOException {
        if (pid == 0) {
            return List.of();
        }
        String limits = Disk.read(Path.of("/proc/" + pid, "limits")).orElse("");
        String status = Disk.read(Path.of("/proc/" + pid, "status")).orElse("");
        if (limits.isEmpty() || !status.matches("(?s).*\nUid:\t\\d+\t" + uid + "\t.*")) {
            throw new IOException("the caller has gone");
        }
        return LIMIT.matcher(limits)
                .results()
                .map(line -> line.group(1).equals("unlimited") ? -1 : Long.parseUnsignedLong(line.group(1)))
                .toList();
    }
}
