package berth.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** The machine's users and groups, through the C library, so that those in a directory such as LDAP count too. */
public final class Users {
    private static final int ENTRY_BYTES = 64;
    /** A group's entry holds the names of all its members. */
    private static final int STRINGS_BYTES = 1 << 20;
    /** In both kinds of entry, the id follows two pointers. */
    private static final int ID_OFFSET = 2 * Long.BYTES;

    private Users() {}

    /** A number stands for itself. */
    public static Optional<Long> uid(String name) {
        return id("getpwnam_r", name);
    }

    public static Optional<Long> gid(String name) {
        return id("getgrnam_r", name);
    }

    private static Optional<Long> id(String lookup, String name) {
        if (name.matches("\\d{1,10}")) {
            return Optional.of(Long.parseLong(name));
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment entry = arena.allocate(ENTRY_BYTES, Long.BYTES);
            MemorySegment found = arena.allocate(JAVA_LONG);
            long strings = arena.allocate(STRINGS_BYTES).address();
            Libc.call(lookup, Native.string(arena, name), entry.address(), strings, STRINGS_BYTES, found.address());
            return found.get(JAVA_LONG, 0) == 0
                    ? Optional.empty()
                    : Optional.of(Integer.toUnsignedLong(entry.get(JAVA_INT, ID_OFFSET)));
        }
    }
}
