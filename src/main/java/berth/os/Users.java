package berth.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import berth.model.User;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/** The machine's users and groups, through the C library, so that those in a directory such as LDAP count too. */
public final class Users {
    /** A line of /etc/passwd, or its like in a directory. */
    public record Entry(String name, long gid, String home) {}

    private static final int ENTRY_BYTES = 64;
    private static final int FIRST_STRINGS_BYTES = 4096;
    private static final int ERANGE = 34;

    // Both kinds of entry begin with a pointer to the name, another pointer, and the id.
    private static final int ID_OFFSET = 16;
    private static final int GID_OFFSET = 20;
    private static final int MEMBERS_OFFSET = 24;
    private static final int HOME_OFFSET = 32;

    private Users() {}

    /** A number stands for itself. */
    public static Optional<Long> uid(String name) {
        return id("getpwnam_r", name);
    }

    public static Optional<Long> gid(String name) {
        return id("getgrnam_r", name);
    }

    /** In a container an id may have no name, and then its number stands in. */
    public static User of(long uid, long gid) {
        return new User(
                entry(uid).map(Entry::name).orElse(Long.toString(uid)),
                uid,
                look("getgrgid_r", _ -> gid, group -> text(group, 0)).orElse(Long.toString(gid)),
                gid);
    }

    public static Optional<Entry> entry(long uid) {
        return look(
                "getpwuid_r",
                _ -> uid,
                user -> new Entry(text(user, 0), number(user, GID_OFFSET), text(user, HOME_OFFSET)));
    }

    /** Those that a fresh login would have. */
    public static List<Long> groups(Entry user) {
        try (Arena arena = Arena.ofConfined()) {
            long name = Native.string(arena, user.name());
            MemorySegment count = arena.allocate(JAVA_INT);
            MemorySegment groups;
            // A call that has too little room says how much it needs.
            do {
                groups = arena.allocate(JAVA_INT, count.get(JAVA_INT, 0) + 64);
                count.set(JAVA_INT, 0, (int) (groups.byteSize() / Integer.BYTES));
            } while (Libc.call("getgrouplist", name, user.gid(), groups.address(), count.address())
                            .asInt()
                    < 0);
            return ids(groups.asSlice(0, (long) count.get(JAVA_INT, 0) * Integer.BYTES));
        }
    }

    /** Those that the group lists. Its users by primary group are not among them, and a directory may list none. */
    public static List<String> members(long gid) {
        return look("getgrgid_r", _ -> gid, group -> {
                    MemorySegment names = MemorySegment.ofAddress(group.get(JAVA_LONG, MEMBERS_OFFSET))
                            .reinterpret(Long.MAX_VALUE);
                    return LongStream.iterate(0, index -> index + 1)
                            .map(index -> names.address() == 0 ? 0 : names.getAtIndex(JAVA_LONG, index))
                            .takeWhile(address -> address != 0)
                            .mapToObj(Native::stringAt)
                            .toList();
                })
                .orElse(List.of());
    }

    static List<Long> ids(MemorySegment array) {
        return Arrays.stream(array.toArray(JAVA_INT))
                .mapToObj(Integer::toUnsignedLong)
                .toList();
    }

    private static Optional<Long> id(String lookup, String name) {
        return name.matches("\\d{1,10}")
                ? Optional.of(Long.parseLong(name))
                : look(lookup, arena -> Native.string(arena, name), entry -> number(entry, ID_OFFSET));
    }

    /** A group's entry holds the names of all its members, so it can be of any size. */
    private static <T> Optional<T> look(String lookup, ToLongFunction<Arena> key, Function<MemorySegment, T> reader) {
        for (long room = FIRST_STRINGS_BYTES; ; room *= 4) {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment entry = arena.allocate(ENTRY_BYTES, Long.BYTES);
                MemorySegment found = arena.allocate(JAVA_LONG);
                long strings = arena.allocate(room, Long.BYTES).address();
                int errno = Libc.call(lookup, key.applyAsLong(arena), entry.address(), strings, room, found.address())
                        .asInt();
                if (errno != ERANGE) {
                    return found.get(JAVA_LONG, 0) == 0 ? Optional.empty() : Optional.of(reader.apply(entry));
                }
            }
        }
    }

    private static long number(MemorySegment entry, int offset) {
        return Integer.toUnsignedLong(entry.get(JAVA_INT, offset));
    }

    private static String text(MemorySegment entry, int offset) {
        long address = entry.get(JAVA_LONG, offset);
        return address == 0 ? "" : Native.stringAt(address);
    }
}
