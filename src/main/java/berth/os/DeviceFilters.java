package berth.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * The device programs of one v2 cgroup, through bpf(2). A program stays until it is detached or its cgroup is removed,
 * whatever becomes of this process, and a device opens only if every program above it agrees. The offsets are those of
 * {@code union bpf_attr}.
 */
public final class DeviceFilters implements AutoCloseable {
    private static final long SYSTEM_CALL = System.getProperty("os.arch").equals("aarch64") ? 280 : 321;
    private static final int LOAD = 5;
    private static final int ATTACH = 8;
    private static final int DETACH = 9;
    private static final int OPEN_BY_ID = 13;
    private static final int DESCRIBE = 15;
    private static final int QUERY = 16;

    private static final int DEVICE_PROGRAM = 15;
    private static final int DEVICE_HOOK = 6;
    private static final int ALLOW_OTHERS = 2;
    private static final int MOST_PROGRAMS = 64;
    private static final int ATTRIBUTES_SIZE = 80;
    private static final int NAME_IN_DESCRIPTION = 64;

    private final Arena arena = Arena.ofConfined();
    private final List<Integer> opened = new ArrayList<>();
    private final int cgroup;

    public DeviceFilters(Path folder) throws IOException {
        try {
            cgroup = keep(Libc.checked("open", Native.string(arena, Disk.name(folder)), Libc.O_CLOEXEC));
        } catch (IOException failure) {
            arena.close();
            throw failure;
        }
    }

    /** The name has up to 15 letters, digits and underscores. */
    public void add(String name, Collection<DeviceNumber> denied, boolean exceptToRoot) throws IOException {
        ByteBuffer code = DeviceProgram.denying(denied, exceptToRoot);
        MemorySegment instructions = arena.allocate(code.remaining(), Long.BYTES);
        instructions.copyFrom(MemorySegment.ofBuffer(code));
        MemorySegment load = attributes(DEVICE_PROGRAM, code.remaining() / DeviceProgram.INSTRUCTION_BYTES);
        load.set(JAVA_LONG, 8, instructions.address());
        // The licence only decides which of the kernel's functions a program may call.
        load.set(JAVA_LONG, 16, Native.string(arena, ""));
        load.setString(48, name);
        call(ATTACH, attributes(cgroup, keep(call(LOAD, load)), DEVICE_HOOK, ALLOW_OTHERS));
    }

    /** The programs of this name, which mean something until this is closed. */
    public List<Integer> named(String name) throws IOException {
        MemorySegment ids = arena.allocate(JAVA_INT, MOST_PROGRAMS);
        MemorySegment query = attributes(cgroup, DEVICE_HOOK);
        query.set(JAVA_LONG, 16, ids.address());
        query.set(JAVA_INT, 24, MOST_PROGRAMS);
        call(QUERY, query);
        var programs = new ArrayList<Integer>();
        for (int i = 0; i < query.get(JAVA_INT, 24); i++) {
            int program = keep(call(OPEN_BY_ID, attributes(ids.getAtIndex(JAVA_INT, i))));
            if (nameOf(program).equals(name)) {
                programs.add(program);
            }
        }
        return programs;
    }

    public void remove(List<Integer> programs) throws IOException {
        for (int program : programs) {
            call(DETACH, attributes(cgroup, program, DEVICE_HOOK));
        }
    }

    @Override
    public void close() {
        opened.forEach(Libc::close);
        arena.close();
    }

    private String nameOf(int program) throws IOException {
        MemorySegment description = attributes();
        MemorySegment request = attributes(program, ATTRIBUTES_SIZE);
        request.set(JAVA_LONG, 8, description.address());
        call(DESCRIBE, request);
        return description.getString(NAME_IN_DESCRIPTION);
    }

    /** Zeros, after these words. */
    private MemorySegment attributes(int... first) {
        MemorySegment attributes = arena.allocate(ATTRIBUTES_SIZE, Long.BYTES);
        MemorySegment.copy(first, 0, attributes, JAVA_INT, 0, first.length);
        return attributes;
    }

    private int keep(int descriptor) {
        opened.add(descriptor);
        return descriptor;
    }

    private static int call(int command, MemorySegment attributes) throws IOException {
        Native.Result result = Libc.call("syscall", SYSTEM_CALL, command, attributes.address(), ATTRIBUTES_SIZE);
        if (result.asInt() < 0) {
            throw Libc.failure("bpf", result.errno());
        }
        return result.asInt();
    }
}
