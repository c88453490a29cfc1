package berth.os.proc;

import berth.os.Disk;
import berth.os.Libc;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongPredicate;

/** Processes that are not this one's children. */
public final class Processes {
    private static final Duration PAUSE = Duration.ofMillis(10);
    private static final Duration LONG_PAUSE = Duration.ofMillis(250);

    /** One that may not be signalled could fork for ever. */
    private static final int MOST_ROUNDS_OF_STOPPING = 20;

    private Processes() {}

    /** Those that run a program of this name for this real user, which a set-uid program does not change. */
    public static List<ProcessHandle> named(String program, long uid) {
        return Newcomers.present().stream()
                .filter(pid -> procFile(pid, "comm").equals(program))
                .filter(pid -> procFile(pid, "status").contains("\nUid:\t" + uid + "\t"))
                .flatMap(pid -> ProcessHandle.of(pid).stream())
                .toList();
    }

    /** Whether it was started with {@code NAME=value}. */
    public static boolean hasVariable(long pid, String assignment) {
        return ("\0" + procFile(pid, "environ")).contains("\0" + assignment + "\0");
    }

    /** Whether that is its soft limit on file locks. */
    public static boolean hasLockLimit(long pid, long limit) {
        return procFile(pid, "limits").replace(" ", "").contains("\nMaxfilelocks" + limit);
    }

    /**
     * Kills each process that passes the test, and its descendants. Returns once all are gone. They are all stopped
     * first, or those that fork without end would fill each place that a kill had freed.
     */
    public static void killAll(LongPredicate wanted) {
        while (true) {
            var stopped = new HashSet<ProcessHandle>();
            for (int round = 0; round < MOST_ROUNDS_OF_STOPPING && stopMore(wanted, stopped); ) {
                round++;
            }
            if (stopped.isEmpty()) {
                return;
            }
            stopped.forEach(ProcessHandle::destroyForcibly);
            stopped.forEach(Processes::awaitExit);
        }
    }

    public static void awaitExit(ProcessHandle process) {
        while (isRunning(process)) {
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }

    /** For one that may run for days. {@code meanwhile} runs before each pause. */
    public static void awaitLateExit(ProcessHandle process, Runnable meanwhile) {
        while (isRunning(process)) {
            meanwhile.run();
            LockSupport.parkNanos(LONG_PAUSE.toNanos());
        }
    }

    /** A zombie counts as gone: it holds no device or lock, and in a container nothing may ever reap it. */
    public static boolean isRunning(ProcessHandle process) {
        return process.isAlive() && !procFile(process.pid(), "status").matches("(?s).*\nState:\tZ.*\nThreads:\t1\n.*");
    }

    /** Returns whether it found any that had not been stopped before. */
    private static boolean stopMore(LongPredicate wanted, Set<ProcessHandle> stopped) {
        int before = stopped.size();
        var due = new ArrayDeque<ProcessStat>();
        var childrenOf = new HashMap<Long, List<ProcessStat>>();
        for (long pid : Newcomers.present()) {
            ProcessStat.of(pid).ifPresent(stat -> {
                if (wanted.test(pid)) {
                    // At once, since one that forks and exits is gone by the end of the listing.
                    stop(stat, stopped);
                    due.add(stat);
                } else {
                    childrenOf
                            .computeIfAbsent(stat.parent(), _ -> new ArrayList<>())
                            .add(stat);
                }
            });
        }
        while (!due.isEmpty()) {
            for (ProcessStat child : childrenOf.getOrDefault(due.remove().pid(), List.of())) {
                stop(child, stopped);
                due.add(child);
            }
        }
        return stopped.size() > before;
    }

    private static void stop(ProcessStat stat, Set<ProcessHandle> stopped) {
        ProcessHandle.of(stat.pid())
                .filter(process -> !process.equals(ProcessHandle.current()))
                .filter(process -> isRunning(process) && stat.again().isPresent() && stopped.add(process))
                .ifPresent(process -> Libc.stop(process.pid()));
    }

    /** Empty if the process has gone, or is hidden. */
    static String procFile(long pid, String name) {
        return Disk.read(Path.of("/proc/" + pid, name)).orElse("");
    }
}
