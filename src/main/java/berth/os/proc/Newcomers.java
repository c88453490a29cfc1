package berth.os.proc;

import static java.util.Objects.requireNonNullElse;

import berth.os.Disk;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells which processes have started since it was last asked, without opening the files of the others. */
final class Newcomers {
    private static final long UNKNOWN = 0;

    private Set<Long> known = Set.of();
    private long lastGiven = UNKNOWN;

    /** The first time, that is all of them. */
    List<Long> list() {
        long from = lastGiven;
        long to = lastPidGiven();
        if (to == from && to != UNKNOWN) {
            return List.of();
        }
        Set<Long> before = known;
        known = present();
        lastGiven = to;
        // The kernel gives pids out in a circle, so one in this arc is new even if an earlier process had it too.
        Predicate<Long> justGiven = pid -> from <= to ? pid > from && pid <= to : pid > from || pid <= to;
        return known.stream()
                .filter(pid -> !before.contains(pid) || justGiven.test(pid))
                .toList();
    }

    boolean hasListed(long pid) {
        return known.contains(pid);
    }

    /** The next list has every process again. */
    void forget() {
        known = Set.of();
        lastGiven = UNKNOWN;
    }

    private static long lastPidGiven() {
        return Disk.read(Path.of("/proc/loadavg"))
                .map(line -> line.substring(line.lastIndexOf(' ') + 1))
                .filter(Newcomers::isNumber)
                .map(Long::valueOf)
                .orElse(UNKNOWN);
    }

    static Set<Long> present() {
        return Stream.of(requireNonNullElse(new File("/proc").list(), new String[0]))
                .filter(Newcomers::isNumber)
                .map(Long::valueOf)
                .collect(Collectors.toSet());
    }

    private static boolean isNumber(String name) {
        return !name.isEmpty() && Character.isDigit(name.charAt(0));
    }
}
