package berth.os;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import berth.model.User;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The C library, for what Java's does not offer. The constants are the same on x86-64 and aarch64. */
public final class Libc {
    public static final int SIGKILL = 9;
    public static final int SIGTERM = 15;

    static final int O_CLOEXEC = 0x80000;
    private static final int O_PATH = 0x200000;
    private static final int O_WRONLY_CREAT_APPEND = 0x1 | 0x40 | 0x400;
    private static final int O_WRONLY = 0x1;
    private static final int FALLOC_FL_KEEP_SIZE = 1;
    private static final int STATVFS_SIZE = 112;
    private static final int F_FRSIZE = 1;
    private static final int F_BAVAIL = 4;
    private static final int EINTR = 4;
    private static final int SIGSTOP = 19;
    private static final Map<String, MemorySegment> FUNCTIONS = new ConcurrentHashMap<>();

    private Libc() {}

    public static Native.Result call(String name, long... arguments) {
        return Native.call(
                FUNCTIONS.computeIfAbsent(
                        name, _ -> Linker.nativeLinker().defaultLookup().findOrThrow(name)),
                arguments);
    }

    /** For the functions that fail by returning -1 and setting errno. */
    static int checked(String name, long... arguments) throws IOException {
        Native.Result result;
        do {
            result = call(name, arguments);
        } while (result.asInt() < 0 && result.errno() == EINTR);
        if (result.asInt() < 0) {
            throw failure(name, result.errno());
        }
        return result.asInt();
    }

    static IOException failure(String subject, int errno) {
        return new IOException(subject + ": " + errorText(errno));
    }

    public static String errorText(int errno) {
        return Native.stringAt(call("strerror", errno).value());
    }

    /** "Terminated", "Killed". */
    public static String signalName(int signal) {
        return Native.stringAt(call("strsignal", signal).value());
    }

    /** Stops this process, as Ctrl-Z would, and returns when it is continued. */
    public static void suspend() {
        call("raise", SIGSTOP);
    }

    public static void stop(long pid) {
        call("kill", pid, SIGSTOP);
    }

    /** Gives a file room to grow to this size, even on a disk that has filled up by then. Not every file system can. */
    public static void reserve(String path, long bytes) {
        try (Arena arena = Arena.ofConfined()) {
            int file = call("open", Native.string(arena, path), O_WRONLY | O_CLOEXEC)
                    .asInt();
            if (file >= 0) {
                call("fallocate", file, FALLOC_FL_KEEP_SIZE, 0, bytes);
                close(file);
            }
        }
    }

    /** What any user may still write on a file's disk, or zero if that cannot be told. Java's own ways need a UTF-8 path. */
    public static long freeBytes(String path) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment facts = arena.allocate(STATVFS_SIZE, Long.BYTES);
            call("statvfs", Native.string(arena, path), facts.address());
            return facts.getAtIndex(JAVA_LONG, F_FRSIZE) * facts.getAtIndex(JAVA_LONG, F_BAVAIL);
        }
    }

    /** So that a process that stays, and its children, are not left in a release that has been removed. */
    public static void enterRootFolder() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            checked("chdir", Native.string(arena, "/"));
        }
    }

    /** Ends this process without running any library's exit handlers. */
    public static void exitAtOnce() {
        call("_exit", 0);
    }

    /** The address of this process's variables, as it was given them. */
    static long environment() {
        return Linker.nativeLinker()
                .defaultLookup()
                .findOrThrow("environ")
                .reinterpret(Long.BYTES)
                .get(JAVA_LONG, 0);
    }

    static void close(int descriptor) {
        call("close", descriptor);
    }

    static int openPath(String path) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            return checked("open", Native.string(arena, path), O_PATH | O_CLOEXEC);
        }
    }

    /** From now on this process's standard output and error, and its children's, are appended to the file. */
    public static void redirectOutputTo(String path) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            int file = checked("open", Native.string(arena, path), O_WRONLY_CREAT_APPEND, 0600);
            checked("dup2", file, 1);
            checked("dup2", file, 2);
            close(file);
        }
    }

    /** Replaces this process with the program. Its descriptors are the program's to close. */
    public static void exec(List<String> command, Map<String, String> variables) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            checked(
                    "execve",
                    Native.string(arena, command.getFirst()),
                    strings(arena, command),
                    strings(arena, Frame.ofVariables(variables).texts()));
        }
    }

    public static User currentUser() {
        return Users.of(
                Integer.toUnsignedLong(call("geteuid").asInt()),
                Integer.toUnsignedLong(call("getegid").asInt()));
    }

    /** An array that ends in NULL. */
    private static long strings(Arena arena, List<String> texts) {
        long[] addresses =
                texts.stream().mapToLong(text -> Native.string(arena, text)).toArray();
        return arena.allocateFrom(JAVA_LONG, Arrays.copyOf(addresses, addresses.length + 1))
                .address();
    }
}
