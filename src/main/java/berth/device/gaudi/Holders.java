package berth.device.gaudi;

import berth.device.KernelFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Who has each card open, as far as /proc shows this user. Searching all of /proc is slow, so that is done only when
 * something has changed, and now and then for a holder that uses no memory.
 */
final class Holders {
    private static final Duration REST = Duration.ofSeconds(30);

    private record Holder(long pid, Path descriptor) {}

    private final Path proc;
    private final Map<String, Holder> byFile = new HashMap<>();
    private Set<String> lastBusy = Set.of();
    private long nextSearch = System.nanoTime();

    Holders(Path root) {
        proc = root.resolve("proc");
    }

    /** Pids by device file. {@code busy} has the files of the cards that seem to be in use. */
    Map<String, Long> find(Set<String> busy) {
        boolean closed = byFile.entrySet()
                .removeIf(held -> !target(held.getValue().descriptor).equals(held.getKey()));
        if (closed || !lastBusy.containsAll(busy) || System.nanoTime() - nextSearch >= 0) {
            search();
            nextSearch = System.nanoTime() + REST.toNanos();
        }
        lastBusy = Set.copyOf(busy);
        var pids = new HashMap<String, Long>();
        byFile.forEach((file, holder) -> pids.put(file, holder.pid));
        return pids;
    }

    /** A program's forked workers inherit its descriptor. The lowest pid is most likely the program. */
    private void search() {
        for (Path process : KernelFiles.list(proc, "\\d{1,10}")) {
            for (Path descriptor : KernelFiles.list(process.resolve("fd"), "\\d+")) {
                String file = target(descriptor);
                if (file.startsWith("/dev/accel/")) {
                    byFile.putIfAbsent(
                            file,
                            new Holder(Long.parseLong(process.getFileName().toString()), descriptor));
                }
            }
        }
    }

    private static String target(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString();
        } catch (IOException closed) {
            return "";
        }
    }
}
