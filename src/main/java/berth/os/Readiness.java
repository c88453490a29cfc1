package berth.os;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import berth.model.Caller;
import berth.model.Text;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** Tells systemd that a service answers, as sd_notify(3) does. Java has no Unix datagrams. */
public final class Readiness {
    private static final int AF_UNIX = 1;
    private static final int SOCK_DGRAM = 2;
    private static final String READY = "READY=1";

    private Readiness() {}

    /** Does nothing unless systemd has asked, with a socket's path or with "@" and its abstract name. */
    public static void announce(Caller process) throws IOException {
        Optional<String> socket = process.variable("NOTIFY_SOCKET");
        if (socket.isEmpty()) {
            return;
        }
        byte[] name = Text.encode(socket.get().replaceFirst("^@", "\0"));
        int descriptor = Libc.checked("socket", AF_UNIX, SOCK_DGRAM | Libc.O_CLOEXEC, 0);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment address = arena.allocate(Short.BYTES + name.length, Short.BYTES);
            address.set(JAVA_SHORT, 0, (short) AF_UNIX);
            MemorySegment.copy(name, 0, address, JAVA_BYTE, Short.BYTES, name.length);
            long message = Native.string(arena, READY);
            Libc.checked("sendto", descriptor, message, READY.length(), 0, address.address(), address.byteSize());
        } finally {
            Libc.close(descriptor);
        }
    }
}
