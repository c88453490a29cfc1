package berth.os;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.UnixDomainSocketAddress;
import java.util.ArrayList;
import java.util.List;

/**
 * Starts a program with a file as descriptor 3 and a listening socket as descriptor 4. Both are complete before it
 * starts, so nothing is lost if this process dies a moment later. ProcessBuilder can pass neither, and is slower.
 */
public final class Spawn {
    private static final int AF_UNIX = 1;
    private static final int SOCK_STREAM = 1;
    private static final int MFD_CLOEXEC = 1;
    private static final int F_DUPFD_CLOEXEC = 1030;
    private static final int BACKLOG = 64;
    private static final int ADDRESS_SIZE = 110;
    private static final int FILE_ACTIONS_SIZE = 256;
    private static final int FIRST_UNUSED_DESCRIPTOR = 5;

    private Spawn() {}

    /** It has this process's variables and one more. Returns the process id, which the caller must {@link #reap}. */
    public static int start(String program, String assignment, byte[] file, UnixDomainSocketAddress socket)
            throws IOException {
        var opened = new ArrayList<Integer>();
        try (Arena arena = Arena.ofConfined()) {
            int content = keep(opened, Libc.checked("memfd_create", Native.string(arena, "spec"), MFD_CLOEXEC));
            if (Libc.checked(
                            "pwrite",
                            content,
                            arena.allocateFrom(JAVA_BYTE, file).address(),
                            file.length,
                            0)
                    < file.length) {
                throw new IOException("out of memory");
            }
            int listener = keep(opened, Libc.checked("socket", AF_UNIX, SOCK_STREAM | Libc.O_CLOEXEC, 0));
            MemorySegment address = arena.allocate(ADDRESS_SIZE, Short.BYTES);
            address.set(JAVA_SHORT, 0, (short) AF_UNIX);
            address.setString(Short.BYTES, socket.getPath().toString());
            Libc.checked("bind", listener, address.address(), ADDRESS_SIZE);
            Libc.checked("listen", listener, BACKLOG);
            return spawn(arena, program, environmentWith(arena, assignment), content, listener);
        } finally {
            opened.forEach(Libc::close);
        }
    }

    public static void reap(int pid) throws IOException {
        Libc.checked("waitpid", pid, 0, 0);
    }

    /** Moves the descriptor clear of 3 and 4, so that placing one cannot overwrite the other. */
    private static int keep(List<Integer> opened, int descriptor) throws IOException {
        opened.add(descriptor);
        if (descriptor >= FIRST_UNUSED_DESCRIPTOR) {
            return descriptor;
        }
        return keep(opened, Libc.checked("fcntl", descriptor, F_DUPFD_CLOEXEC, FIRST_UNUSED_DESCRIPTOR));
    }

    private static long environmentWith(Arena arena, String assignment) {
        MemorySegment own = MemorySegment.ofAddress(Libc.environment()).reinterpret(Long.MAX_VALUE);
        int count = 0;
        while (own.getAtIndex(JAVA_LONG, count) != 0) {
            count++;
        }
        MemorySegment all = arena.allocate(JAVA_LONG, count + 2L);
        all.setAtIndex(JAVA_LONG, 0, Native.string(arena, assignment));
        MemorySegment.copy(own, JAVA_LONG, 0, all, JAVA_LONG, Long.BYTES, count);
        return all.address();
    }

    private static int spawn(Arena arena, String program, long environment, int content, int listener)
            throws IOException {
        long actions = arena.allocate(FILE_ACTIONS_SIZE, Long.BYTES).address();
        Libc.call("posix_spawn_file_actions_init", actions);
        Libc.call("posix_spawn_file_actions_adddup2", actions, content, 3);
        Libc.call("posix_spawn_file_actions_adddup2", actions, listener, 4);
        long path = Native.string(arena, program);
        long arguments = arena.allocateFrom(JAVA_LONG, path, 0L).address();
        MemorySegment pid = arena.allocate(JAVA_INT);
        int errno = Libc.call("posix_spawn", pid.address(), path, actions, 0, arguments, environment)
                .asInt();
        Libc.call("posix_spawn_file_actions_destroy", actions);
        if (errno != 0) {
            throw Libc.failure(program, errno);
        }
        return pid.get(JAVA_INT, 0);
    }
}
