package berth.device;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import berth.model.Text;
import berth.os.Native;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A vendor's C library, whose functions take integers and pointers and return a status: 0 for success. */
public final class Library {
    /** The status of a function that this release of the library lacks. No vendor uses it. */
    public static final int NO_SUCH_FUNCTION = -2;

    private final SymbolLookup symbols;
    private final Map<String, Optional<MemorySegment>> functions = new HashMap<>();
    private final List<MemorySegment> buffers = new ArrayList<>();
    private int buffersInUse;

    /** Memory that a function reads or fills. Offsets count bytes. */
    public record Buffer(MemorySegment memory) {
        public long address() {
            return memory.address();
        }

        public int i32(long offset) {
            return memory.get(JAVA_INT, offset);
        }

        public long u32(long offset) {
            return Integer.toUnsignedLong(i32(offset));
        }

        public long i64(long offset) {
            return memory.get(JAVA_LONG, offset);
        }

        public double f64(long offset) {
            return memory.get(JAVA_DOUBLE, offset);
        }

        public byte[] bytes(long offset, int count) {
            return memory.asSlice(offset, count).toArray(JAVA_BYTE);
        }

        /** The text in an array of {@code size} characters, which need not end in a zero. */
        public String string(long offset, int size) {
            String all = Text.decode(bytes(offset, size));
            int end = all.indexOf(0);
            return (end < 0 ? all : all.substring(0, end)).strip();
        }

        public Buffer putInt(long offset, int value) {
            memory.set(JAVA_INT, offset, value);
            return this;
        }

        public Buffer putLong(long offset, long value) {
            memory.set(JAVA_LONG, offset, value);
            return this;
        }
    }

    private Library(SymbolLookup symbols) {
        this.symbols = symbols;
    }

    /** Empty if the dynamic linker cannot load it. */
    public static Optional<Library> load(String name) {
        try {
            return Optional.of(new Library(SymbolLookup.libraryLookup(name, Arena.global())));
        } catch (IllegalArgumentException notInstalled) {
            return Optional.empty();
        }
    }

    public boolean has(String function) {
        return find(function).isPresent();
    }

    public int call(String function, long... arguments) {
        return find(function)
                .map(found -> Native.call(found, arguments).asInt())
                .orElse(NO_SUCH_FUNCTION);
    }

    /** Calls a function whose last argument is where it puts its answer. Empty for any status but success. */
    public Optional<Buffer> ask(String function, int answerSize, long... arguments) {
        return fill(function, buffer(answerSize), arguments);
    }

    /** As {@link #ask}, for an answer in which the caller must first set something, such as a version. */
    public Optional<Buffer> fill(String function, Buffer answer, long... arguments) {
        long[] all = Arrays.copyOf(arguments, arguments.length + 1);
        all[arguments.length] = answer.address();
        return call(function, all) == 0 ? Optional.of(answer) : Optional.empty();
    }

    /** Calls a function that returns a C string rather than a status. */
    public Optional<String> string(String function, long... arguments) {
        return find(function)
                .map(found -> Native.call(found, arguments).value())
                .filter(address -> address != 0)
                .map(Native::stringAt);
    }

    /** Zeroed, and the caller's own until {@link #reuseBuffers}. */
    public Buffer buffer(int size) {
        if (buffersInUse == buffers.size()) {
            buffers.add(MemorySegment.NULL);
        }
        if (buffers.get(buffersInUse).byteSize() < size) {
            buffers.set(buffersInUse, Arena.ofAuto().allocate(size, Long.BYTES));
        }
        return new Buffer(buffers.get(buffersInUse++).asSlice(0, size).fill((byte) 0));
    }

    /** Ends the life of every buffer. Call it before each round of questions, so that a probe does not grow. */
    public void reuseBuffers() {
        buffersInUse = 0;
    }

    private Optional<MemorySegment> find(String function) {
        return functions.computeIfAbsent(function, symbols::find);
    }
}
