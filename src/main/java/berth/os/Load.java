package berth.os;

import berth.model.Memory;
import berth.model.Text;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How busy this machine is now, as the kernel counts it. */
public final class Load {
    private static final Pattern FREE = Pattern.compile("^MemFree:\\s+(\\d+) kB", Pattern.MULTILINE);

    private Load() {}

    /** The number of runnable tasks over the last minute, with two decimals. */
    public static Optional<String> average() {
        return Disk.read(Path.of("/proc/loadavg"))
                .map(text -> Text.split(text, ' ').getFirst());
    }

    public static Optional<Memory> freeMemory() {
        return Disk.read(Path.of("/proc/meminfo"))
                .map(FREE::matcher)
                .filter(Matcher::find)
                .map(free -> new Memory(Long.parseLong(free.group(1)) >> 10));
    }
}
