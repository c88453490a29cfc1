package berth.device.intel;

import berth.device.Library;
import berth.device.Library.Buffer;
import berth.os.Native;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Level Zero's ways of starting, listing and answering. The tests check the types and offsets against its header. */
final class Zes {
    static final int DEVICE_LOST = 0x70000001;
    static final int NO_PERMISSION = 0x70010000;
    static final int NO_DRIVER = 0x78000001;
    static final int UNSUPPORTED = 0x78000003;

    /** Every structure that has a type begins with it and with a pointer to an extension. */
    static final int EXTENSION = 8;

    private static final int GPUS_ONLY = 1;
    private static final int MOST_HANDLES = 1024;

    /** A function that fills one structure for one handle. A type of 0 is for a structure that has none. */
    enum Query {
        DEVICE("zesDeviceGetProperties", 0x1, 776),
        DEVICE_STATE("zesDeviceGetState", 0x15, 24),
        PCI("zesDevicePciGetProperties", 0x2, 56),
        PCI_STATE("zesDevicePciGetState", 0x17, 48),
        PCI_TRAFFIC("zesDevicePciGetStats", 0, 56),
        ENGINE("zesEngineGetProperties", 0x5, 32),
        ENGINE_ACTIVITY("zesEngineGetActivity", 0, 16),
        PORT("zesFabricPortGetProperties", 0x6, 328),
        PORT_STATE("zesFabricPortGetState", 0x19, 72),
        PORT_TRAFFIC("zesFabricPortGetThroughput", 0, 24),
        CLOCK("zesFrequencyGetProperties", 0x9, 48),
        CLOCK_STATE("zesFrequencyGetState", 0x1b, 64),
        MEMORY("zesMemoryGetProperties", 0xb, 48),
        MEMORY_STATE("zesMemoryGetState", 0x1e, 40),
        MEMORY_TRAFFIC("zesMemoryGetBandwidth", 0, 32),
        POWER("zesPowerGetProperties", 0xd, 40),
        ENERGY("zesPowerGetEnergyCounter", 0, 16),
        ERRORS("zesRasGetProperties", 0xf, 32),
        ERROR_COUNTS("zesRasGetState", 0x22, 72),
        THERMOMETER("zesTemperatureGetProperties", 0x14, 48),
        TEMPERATURE("zesTemperatureGetState", 0, 8);

        private final String function;
        private final int type;
        private final int size;

        Query(String function, int type, int size) {
            this.function = function;
            this.type = type;
            this.size = size;
        }
    }

    /** A part of a card that can be measured: an engine, a clock, a memory module, a thermometer or a set of errors. */
    record Part(long handle, int kind, int tile) {}

    private final Library library;
    private String prefix = "zes";

    Zes(Library library) {
        this.library = library;
    }

    Library library() {
        return library;
    }

    /** A loader or driver from before {@code zesInit} starts Sysman with the runtime, if the environment says so. */
    int init() {
        int status = library.call("zesInit", 0);
        if (status != Library.NO_SUCH_FUNCTION && status != UNSUPPORTED && status != NO_DRIVER) {
            return status;
        }
        prefix = "ze";
        export("ZES_ENABLE_SYSMAN", "1");
        export("ZE_FLAT_DEVICE_HIERARCHY", "COMPOSITE");
        return library.call("zeInit", GPUS_ONLY);
    }

    List<Long> devices() {
        return handles(prefix + "DriverGet").stream()
                .flatMap(driver -> handles(prefix + "DeviceGet", driver).stream())
                .toList();
    }

    /** None if they cannot be listed. */
    List<Long> handles(String function, long... owner) {
        Buffer count = library.buffer(Integer.BYTES);
        long[] arguments = Arrays.copyOf(owner, owner.length + 2);
        arguments[owner.length] = count.address();
        if (library.call(function, arguments) != 0 || count.u32(0) == 0 || count.u32(0) > MOST_HANDLES) {
            return List.of();
        }
        int room = count.i32(0);
        Buffer handles = library.buffer(room * Long.BYTES);
        arguments[owner.length + 1] = handles.address();
        return library.call(function, arguments) != 0
                ? List.of()
                : IntStream.range(0, Math.min(room, count.i32(0)))
                        .mapToObj(i -> handles.i64((long) i * Long.BYTES))
                        .toList();
    }

    /** For the properties that begin with the kind of part, and then its tile. */
    List<Part> parts(String function, long device, Query properties) {
        return handles(function, device).stream()
                .flatMap(handle ->
                        ask(properties, handle).map(found -> new Part(handle, found.i32(16), tile(found, 20))).stream())
                .toList();
    }

    /** From the fields {@code onSubdevice}, at the offset, and {@code subdeviceId}. */
    static int tile(Buffer properties, int offset) {
        return flag(properties, offset) ? properties.i32(offset + 4L) : Tally.WHOLE_CARD;
    }

    static boolean flag(Buffer structure, int offset) {
        return structure.bytes(offset, 1)[0] != 0;
    }

    Buffer blank(Query query) {
        return library.buffer(query.size).putInt(0, query.type);
    }

    Optional<Buffer> ask(Query query, long... arguments) {
        return library.fill(query.function, blank(query), arguments);
    }

    /** For the callers to whom it matters why there is no answer. */
    int fill(Query query, long handle, Buffer answer) {
        return library.call(query.function, handle, answer.address());
    }

    static String describe(int status) {
        return switch (status) {
            case DEVICE_LOST -> "the device is lost";
            case NO_PERMISSION -> "permission denied";
            case NO_DRIVER -> "no driver answers";
            case Library.NO_SUCH_FUNCTION -> "the library is not Level Zero's loader";
            default -> "status 0x%08x".formatted(status);
        };
    }

    private static void export(String name, String value) {
        MemorySegment setenv = Linker.nativeLinker().defaultLookup().findOrThrow("setenv");
        try (Arena arena = Arena.ofConfined()) {
            Native.call(setenv, Native.string(arena, name), Native.string(arena, value), 1);
        }
    }
}
