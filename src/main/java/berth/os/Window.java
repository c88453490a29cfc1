package berth.os;

import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.OptionalInt;

/** The window of the terminal on standard output. Its size is empty if that is no terminal, or nobody has set it. */
public final class Window {
    private static final int TIOCGWINSZ = 0x5413;
    private static final int STANDARD_OUTPUT = 1;

    private Window() {}

    public static OptionalInt rows() {
        return dimension(0);
    }

    public static OptionalInt columns() {
        return dimension(1);
    }

    private static OptionalInt dimension(int field) {
        try (Arena arena = Arena.ofConfined()) {
            // Rows, columns, and the same in pixels.
            MemorySegment size = arena.allocate(JAVA_SHORT, 4);
            Libc.call("ioctl", STANDARD_OUTPUT, TIOCGWINSZ, size.address());
            int extent = Short.toUnsignedInt(size.getAtIndex(JAVA_SHORT, field));
            return extent > 0 ? OptionalInt.of(extent) : OptionalInt.empty();
        }
    }
}
