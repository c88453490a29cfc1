package berth.os.proc;

import java.util.Collection;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/** The memory of some processes that the kernel could not simply drop: all but the files that they have mapped. */
public final class KeptMemory {
    private static final Pattern RESIDENT = Pattern.compile("(?m)^Rss(?:Anon|Shmem):\\s*(\\d+) kB");
    private static final Pattern PROPORTIONAL = Pattern.compile("(?m)^Pss:\\s*(\\d+) kB");
    private static final Pattern PROPORTIONAL_FILES = Pattern.compile("(?m)^Pss_File:\\s*(\\d+) kB");

    private KeptMemory() {}

    /** Its bytes, if they are more than the limit. Counting shared pages once is slow, and done only if it matters. */
    public static OptionalLong above(long limit, Collection<Long> pids) {
        if (pids.stream().mapToLong(KeptMemory::withSharedPages).sum() <= limit) {
            return OptionalLong.empty();
        }
        long bytes = pids.stream().mapToLong(KeptMemory::ownPart).sum();
        return bytes > limit ? OptionalLong.of(bytes) : OptionalLong.empty();
    }

    static long withSharedPages(long pid) {
        return sum(RESIDENT, Processes.procFile(pid, "status"));
    }

    /** Linux before 5.3 does not say how much of the part is files. */
    private static long ownPart(long pid) {
        String table = Processes.procFile(pid, "smaps_rollup");
        return Math.min(withSharedPages(pid), sum(PROPORTIONAL, table) - sum(PROPORTIONAL_FILES, table));
    }

    private static long sum(Pattern lines, String table) {
        return lines.matcher(table)
                .results()
                .mapToLong(line -> Long.parseLong(line.group(1)) << 10)
                .sum();
    }
}
