package berth.os;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;

/**
 * The terminal on standard input, giving each key at once and with no echo. JLine's own is not used, since the
 * settings that it puts back have lost the line's speed.
 */
public final class RawMode {
    private static final int INPUT = 0;
    private static final int TERMIOS_SIZE = 64;
    private static final int VMIN_OFFSET = 23;
    private static final int TCSADRAIN = 1;
    private static final int POLLIN = 1;
    private static final int SIGTSTP = 20;
    private static final int SIG_DFL = 0;
    private static final int SIG_IGN = 1;

    private final MemorySegment before = Arena.ofAuto().allocate(TERMIOS_SIZE, Integer.BYTES);

    private RawMode() {}

    /** Remembers the settings that {@link #leave} puts back. */
    public static RawMode prepare() throws IOException {
        var mode = new RawMode();
        Libc.checked("tcgetattr", INPUT, mode.before.address());
        return mode;
    }

    /** From now on a read gives what has been typed, and never waits. Safe to repeat. */
    public void enter() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment raw = arena.allocate(TERMIOS_SIZE, Integer.BYTES).copyFrom(before);
            Libc.call("cfmakeraw", raw.address());
            raw.set(JAVA_BYTE, VMIN_OFFSET, (byte) 0);
            Libc.checked("tcsetattr", INPUT, TCSADRAIN, raw.address());
        }
    }

    public void leave() throws IOException {
        try {
            Libc.checked("tcsetattr", INPUT, TCSADRAIN, before.address());
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /** Waits until something has been typed, without taking it. Throws once the terminal has gone. */
    public static void awaitInput() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            // The descriptor, the events to wait for, and those that came.
            MemorySegment poll = arena.allocate(2L * Integer.BYTES, Integer.BYTES);
            poll.set(JAVA_SHORT, 4, (short) POLLIN);
            Libc.checked("poll", poll.address(), 1, -1);
            if (poll.get(JAVA_SHORT, 6) != POLLIN) {
                throw new EOFException("the terminal has hung up");
            }
        }
    }

    /** Whether the shell, or another of its jobs, has the keyboard. */
    public static boolean inBackground() {
        int foreground = Libc.call("tcgetpgrp", INPUT).asInt();
        return foreground > 0 && foreground != Libc.call("getpgrp").asInt();
    }

    /**
     * Does what Ctrl-Z does outside raw mode, and returns when the process is continued, or at once if no shell could
     * continue it. The caller must set its handler for TSTP again.
     */
    public static void suspendGroup() {
        // A signal to the group could stop this thread late, so this process gets one of its own.
        Libc.call("signal", SIGTSTP, SIG_IGN);
        Libc.call("kill", 0, SIGTSTP);
        Libc.call("signal", SIGTSTP, SIG_DFL);
        Libc.call("raise", SIGTSTP);
    }
}
