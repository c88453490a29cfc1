package berth.os.proc;

import berth.os.Libc;
import berth.os.Machine;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What /proc/PID/stat says of a process. The counts include the children that it has waited for.
 *
 * @param startTick tells it from an earlier process that had its pid
 * @param cpu with {@code childrensCpu}
 * @param isFork whether it still runs its parent's program, and so began with all its parent's pages
 */
record ProcessStat(
        long pid,
        long startTick,
        long parent,
        Duration cpu,
        Duration childrensCpu,
        long majorFaults,
        long residentBytes,
        boolean isFork) {

    private static final int MILLISECONDS_PER_TICK = 10;
    private static final int PAGE_BYTES = Libc.call("getpagesize").asInt();
    private static final long PF_FORKNOEXEC = 0x40;

    private static final int PARENT = 1;
    private static final int FLAGS = 6;
    private static final int MAJOR_FAULTS = 9;
    private static final int OWN_TICKS = 11;
    private static final int CHILDRENS_TICKS = 13;
    private static final int START_TICK = 19;
    private static final int RESIDENT_PAGES = 21;

    /** Empty if it has gone, or is hidden. */
    static Optional<ProcessStat> of(long pid) {
        List<String> fields = Machine.THIS.processFields(Long.toString(pid));
        if (fields.size() <= RESIDENT_PAGES) {
            return Optional.empty();
        }
        Duration childrens = Duration.ofMillis(pair(fields, CHILDRENS_TICKS) * MILLISECONDS_PER_TICK);
        return Optional.of(new ProcessStat(
                pid,
                Long.parseLong(fields.get(START_TICK)),
                Long.parseLong(fields.get(PARENT)),
                childrens.plusMillis(pair(fields, OWN_TICKS) * MILLISECONDS_PER_TICK),
                childrens,
                pair(fields, MAJOR_FAULTS),
                Long.parseLong(fields.get(RESIDENT_PAGES)) * PAGE_BYTES,
                (Long.parseLong(fields.get(FLAGS)) & PF_FORKNOEXEC) != 0));
    }

    /** Empty if it has gone. */
    Optional<ProcessStat> again() {
        return of(pid).filter(this::isSameAs);
    }

    boolean isSameAs(ProcessStat other) {
        return pid == other.pid && startTick == other.startTick;
    }

    private static long pair(List<String> fields, int first) {
        return Long.parseLong(fields.get(first)) + Long.parseLong(fields.get(first + 1));
    }
}
