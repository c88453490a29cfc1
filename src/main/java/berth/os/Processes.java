package berth.os;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Processes that are not this one's children. */
public final class Processes {
    private static final Duration PAUSE = Duration.ofMillis(10);

    private Processes() {}

    /** Kills each process with {@code NAME=value} in its environment, and its descendants. Returns once all are gone. */
    public static void killAllWith(String assignment) {
        while (true) {
            List<ProcessHandle> found = ProcessHandle.allProcesses()
                    .filter(process -> ("\0" + procFile(process, "environ")).contains("\0" + assignment + "\0"))
                    .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()))
                    .toList();
            if (found.isEmpty()) {
                return;
            }
            found.forEach(ProcessHandle::destroyForcibly);
            found.forEach(Processes::awaitExit);
        }
    }

    public static void awaitExit(ProcessHandle process) {
        while (isRunning(process)) {
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }

    /** A zombie counts as gone: it holds no device or lock, and in a container nothing may ever reap it. */
    public static boolean isRunning(ProcessHandle process) {
        return process.isAlive() && !procFile(process, "status").matches("(?s).*\nState:\tZ.*\nThreads:\t1\n.*");
    }

    private static String procFile(ProcessHandle process, String name) {
        return Disk.read(Path.of("/proc/" + process.pid(), name)).orElse("");
    }
}
