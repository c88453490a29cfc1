package berth.os;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import berth.model.Text;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/**
 * Calls C functions whose arguments are integers or pointers. On 64-bit Linux all those travel alike, in registers,
 * so one linked shape serves every function. Linking one for each would cost milliseconds apiece at start-up.
 */
public final class Native {
    private static final int MOST_ARGUMENTS = 6;
    private static final StructLayout CALL_STATE = Linker.Option.captureStateLayout();
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                    Linker.Option.captureCallState("errno"));

    public record Result(long value, int errno) {
        /** The value of a function that returns a C int, whose register has no defined upper half. */
        public int asInt() {
            return (int) value;
        }
    }

    private Native() {}

    public static Result call(MemorySegment function, long... arguments) {
        long[] all = Arrays.copyOf(arguments, MOST_ARGUMENTS);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment state = arena.allocate(CALL_STATE);
            long value = (long) CALL.invokeExact(function, state, all[0], all[1], all[2], all[3], all[4], all[5]);
            return new Result(value, state.get(JAVA_INT, 0));
        } catch (Throwable failure) {
            throw new IllegalStateException("a native call failed", failure);
        }
    }

    /** The address of a C string that lasts as long as the arena. */
    public static long string(Arena arena, String text) {
        byte[] bytes = Text.encode(text);
        return arena.allocateFrom(JAVA_BYTE, Arrays.copyOf(bytes, bytes.length + 1))
                .address();
    }

    public static String stringAt(long address) {
        return MemorySegment.ofAddress(address).reinterpret(Integer.MAX_VALUE).getString(0);
    }
}
