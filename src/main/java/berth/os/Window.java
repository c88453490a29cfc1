package berth.os;

import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.OptionalInt;

/** A terminal's window. */
public final class Window {
    private static final int TIOCGWINSZ = 0x5413;
    private static final int STANDARD_OUTPUT = 1;

    private Window() {}

    /** Of standard output. Empty if that is no terminal, or one whose size nobody has set. */
    public static OptionalInt columns() {
        try (Arena arena = Arena.ofConfined()) {
            // Rows, columns, and the same in pixels.
            MemorySegment size = arena.allocate(JAVA_SHORT, 4);
            Libc.call("ioctl", STANDARD_OUTPUT, TIOCGWINSZ, size.address());
            int columns = Short.toUnsignedInt(size.getAtIndex(JAVA_SHORT, 1));
            return columns > 0 ? OptionalInt.of(columns) : OptionalInt.empty();
        }
    }
}
