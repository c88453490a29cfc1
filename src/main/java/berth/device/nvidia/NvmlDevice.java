package berth.device.nvidia;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import berth.device.KernelFiles;
import berth.device.Library;
import berth.device.Library.Buffer;
import berth.device.PrintedValues;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One handle of NVML's: a GPU or a MIG instance. Functions are named without their prefix "nvmlDeviceGet". The tests
 * check each call and offset against NVIDIA's header.
 */
final class NvmlDevice {
    static final int NOT_SUPPORTED = 3;
    static final int NO_PERMISSION = 4;
    static final int DRIVER_NOT_LOADED = 9;
    private static final int INSUFFICIENT_SIZE = 7;
    private static final int GPU_IS_LOST = 15;
    private static final int RESET_REQUIRED = 16;
    private static final int VERSION_MISMATCH = 18;
    private static final int GPU_NOT_FOUND = 28;
    private static final Set<Integer> GRAVE =
            Set.of(DRIVER_NOT_LOADED, GPU_IS_LOST, RESET_REQUIRED, VERSION_MISMATCH, GPU_NOT_FOUND);

    private static final int TEXT_SIZE = 96;
    private static final int PCI_INFO_SIZE = 68;
    private static final int MEMORY_V2 = 0x02000028;
    private static final int FIELD_SIZE = 40;
    private static final int EVERY_LINK = -1;
    private static final int UNSIGNED_INT = 1;
    private static final int MOST_PROCESSES = 1 << 16;

    record MemoryUse(long total, long used) {}

    record Field(long value, long microseconds) {}

    record Occupant(long pid, @Nullable Long memoryBytes) {}

    /** In the order of preference. Drivers 535.43 to 535.86 write longer entries through _v3, but have _v2 as well. */
    private enum ProcessList {
        SECOND("RunningProcesses_v2", 24),
        THIRD("RunningProcesses_v3", 24),
        FIRST("RunningProcesses", 16);

        final String function;
        final int entrySize;

        ProcessList(String function, int entrySize) {
            this.function = function;
            this.entrySize = entrySize;
        }
    }

    private final Library library;
    private final long handle;
    private int lastStatus;
    private int graveStatus;

    NvmlDevice(Library library, long handle) {
        this.library = library;
        this.handle = handle;
    }

    static String explain(Library library, int status) {
        String words = status == Library.NO_SUCH_FUNCTION
                ? "the driver is too old"
                : library.string("nvmlErrorString", status).orElse("error " + status);
        return "NVML says \"" + words + "\"";
    }

    int lastStatus() {
        return lastStatus;
    }

    String lastFailure() {
        return explain(library, lastStatus);
    }

    /** What a call since the last such question has shown to be wrong with the whole device. */
    Optional<String> takeFault() {
        int status = graveStatus;
        graveStatus = 0;
        return switch (status) {
            case 0 -> Optional.empty();
            case RESET_REQUIRED -> Optional.of(Conditions.NEEDS_RESET);
            default -> Optional.of(Conditions.silent(explain(library, status)));
        };
    }

    /** For a function whose last argument is its answer. */
    Optional<Buffer> ask(String function, int size, long... arguments) {
        return fill(function, library.buffer(size), arguments);
    }

    Optional<Buffer> fill(String function, Buffer answer, long... arguments) {
        long[] all = Arrays.copyOf(arguments, arguments.length + 1);
        all[arguments.length] = answer.address();
        return call(function, all) ? Optional.of(answer) : Optional.empty();
    }

    Optional<Integer> number(String function, long... arguments) {
        return ask(function, Integer.BYTES, arguments).map(answer -> answer.i32(0));
    }

    Optional<Long> wideNumber(String function, long... arguments) {
        return ask(function, Long.BYTES, arguments).map(answer -> answer.i64(0));
    }

    /** For a function that takes a pointer for each of several numbers. */
    Optional<int[]> numbers(String function, int count) {
        Buffer answer = library.buffer(count * Integer.BYTES);
        long[] places = new long[count];
        Arrays.setAll(places, index -> answer.address() + (long) index * Integer.BYTES);
        return call(function, places) ? Optional.of(answer.memory().toArray(JAVA_INT)) : Optional.empty();
    }

    Optional<String> text(String function) {
        Buffer text = library.buffer(TEXT_SIZE);
        return call(function, text.address(), TEXT_SIZE)
                ? PrintedValues.text(text.string(0, TEXT_SIZE))
                : Optional.empty();
    }

    Optional<String> busId(String function, long... arguments) {
        return ask(function, PCI_INFO_SIZE, arguments).flatMap(info -> KernelFiles.busId(info.string(36, 32)));
    }

    Optional<NvmlDevice> instance(int index) {
        return wideNumber("MigDeviceHandleByIndex", index).map(found -> new NvmlDevice(library, found));
    }

    /** The first version counts what the driver reserves as used. */
    Optional<MemoryUse> memory() {
        return fill("MemoryInfo_v2", library.buffer(40).putInt(0, MEMORY_V2))
                .map(info -> new MemoryUse(info.i64(8), info.i64(32)))
                .or(() -> ask("MemoryInfo", 24).map(info -> new MemoryUse(info.i64(0), info.i64(16))));
    }

    Optional<Integer> temperature() {
        int firstVersion = 0x0100000c;
        return number("Temperature", 0)
                .or(() -> fill("TemperatureV", library.buffer(12).putInt(0, firstVersion))
                        .map(answer -> answer.i32(8)));
    }

    Optional<Field> field(int id) {
        return field(id, 0);
    }

    Optional<Field> fieldOfAllLinks(int id) {
        return field(id, EVERY_LINK);
    }

    private Optional<Field> field(int id, int scope) {
        return fill("FieldValues", library.buffer(FIELD_SIZE).putInt(0, id).putInt(4, scope), 1)
                .filter(field -> field.i32(28) == 0)
                .map(field -> new Field(field.i32(24) == UNSIGNED_INT ? field.u32(32) : field.i64(32), field.i64(8)));
    }

    /** The kind is "Compute", "MPSCompute" or "Graphics". */
    Optional<List<Occupant>> processes(String kind) {
        return Stream.of(ProcessList.values())
                .filter(version -> library.has("nvmlDeviceGet" + kind + version.function))
                .findFirst()
                .flatMap(version -> processes(kind + version.function, version.entrySize));
    }

    private Optional<List<Occupant>> processes(String function, int entrySize) {
        for (int room = 32; room <= MOST_PROCESSES; room *= 4) {
            Buffer count = library.buffer(Integer.BYTES).putInt(0, room);
            Buffer entries = library.buffer(room * entrySize);
            if (call(function, count.address(), entries.address())) {
                return Optional.of(LongStream.range(0, Math.min(room, count.u32(0)))
                        .mapToObj(index -> process(entries, index * entrySize))
                        .toList());
            }
            if (lastStatus != INSUFFICIENT_SIZE) {
                break;
            }
        }
        return Optional.empty();
    }

    private static Occupant process(Buffer entries, long offset) {
        long bytes = entries.i64(offset + 8);
        return new Occupant(entries.u32(offset), bytes < 0 ? null : bytes);
    }

    private boolean call(String function, long... arguments) {
        long[] all = new long[arguments.length + 1];
        all[0] = handle;
        System.arraycopy(arguments, 0, all, 1, arguments.length);
        lastStatus = library.call("nvmlDeviceGet" + function, all);
        if (GRAVE.contains(lastStatus)) {
            graveStatus = lastStatus;
        }
        return lastStatus == 0;
    }
}
