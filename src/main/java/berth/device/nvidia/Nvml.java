package berth.device.nvidia;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import berth.os.Native;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.Optional;

/** The calls of NVML that berth makes. The tests check them against NVIDIA's header. */
final class Nvml {
    static final int NOT_SUPPORTED = 3;
    static final int NO_PERMISSION = 4;
    private static final int FUNCTION_NOT_FOUND = 13;
    private static final int STRING_SIZE = 96;
    private static final int PCI_INFO_SIZE = 68;
    private static final int PCI_BUS_ID_OFFSET = 36;

    /** A status other than success. */
    static final class Failure extends Exception {
        final int status;

        Failure(int status, String message) {
            super(message);
            this.status = status;
        }
    }

    private final SymbolLookup library;
    private final Arena arena;

    private Nvml(SymbolLookup library, Arena arena) {
        this.library = library;
        this.arena = arena;
    }

    static Optional<Nvml> load(String name) {
        try {
            return Optional.of(new Nvml(SymbolLookup.libraryLookup(name, Arena.global()), Arena.global()));
        } catch (IllegalArgumentException notInstalled) {
            return Optional.empty();
        }
    }

    void init() throws Failure {
        call("nvmlInit_v2");
    }

    int deviceCount() throws Failure {
        MemorySegment count = arena.allocate(JAVA_INT);
        call("nvmlDeviceGetCount_v2", count.address());
        return count.get(JAVA_INT, 0);
    }

    long device(int index) throws Failure {
        MemorySegment device = arena.allocate(JAVA_LONG);
        call("nvmlDeviceGetHandleByIndex_v2", index, device.address());
        return device.get(JAVA_LONG, 0);
    }

    String uuid(long device) throws Failure {
        return string("nvmlDeviceGetUUID", device);
    }

    String name(long device) throws Failure {
        return string("nvmlDeviceGetName", device);
    }

    /** Fixed-width hexadecimal, so that it sorts as text. */
    String busId(long device) throws Failure {
        MemorySegment info = arena.allocate(PCI_INFO_SIZE, Integer.BYTES);
        call("nvmlDeviceGetPciInfo_v3", device, info.address());
        return info.getString(PCI_BUS_ID_OFFSET);
    }

    boolean isSplitByMig(long device) throws Failure {
        MemorySegment current = arena.allocate(JAVA_INT);
        try {
            call(
                    "nvmlDeviceGetMigMode",
                    device,
                    current.address(),
                    arena.allocate(JAVA_INT).address());
        } catch (Failure failure) {
            if (failure.status != NOT_SUPPORTED && failure.status != FUNCTION_NOT_FOUND) {
                throw failure;
            }
        }
        return current.get(JAVA_INT, 0) != 0;
    }

    private String string(String function, long device) throws Failure {
        MemorySegment text = arena.allocate(STRING_SIZE);
        call(function, device, text.address(), STRING_SIZE);
        return text.getString(0);
    }

    private void call(String name, long... arguments) throws Failure {
        MemorySegment function = library.find(name)
                .orElseThrow(() -> new Failure(FUNCTION_NOT_FOUND, "the driver is too old to have " + name));
        int status = Native.call(function, arguments).asInt();
        if (status != 0) {
            throw new Failure(
                    status,
                    Native.stringAt(Native.call(library.findOrThrow("nvmlErrorString"), status)
                            .value()));
        }
    }
}
