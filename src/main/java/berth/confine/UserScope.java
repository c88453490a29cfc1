package berth.confine;

import berth.model.Text;
import berth.os.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Asks the user's own systemd to move a personal service to a cgroup that is delegated to it. */
final class UserScope {
    private static final Pattern LOGIN = Pattern.compile("/user\\.slice/user-(\\d+)\\.slice/(session-|user@).*");

    /** The user's bus may have to start first. systemd moves the service even if it has stopped waiting. */
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private static final Duration PAUSE = Duration.ofMillis(5);

    /** Takes the process id twice. */
    private static final String REQUEST = "busctl --user call org.freedesktop.systemd1 /org/freedesktop/systemd1"
            + " org.freedesktop.systemd1.Manager StartTransientUnit ssa(sv)a(sa(sv)) berth-%1$d.scope fail"
            + " 3 PIDs au 1 %1$d Delegate b true CollectMode s inactive-or-failed 0";

    private UserScope() {}

    /** That systemd ends at the last logout unless the user lingers, so a service that would outlive its login stays. */
    static boolean needsLingering(Hierarchy hierarchy) {
        Matcher login = LOGIN.matcher(hierarchy.own());
        return hierarchy.unified()
                && login.matches()
                && login.group(2).equals("session-")
                && Files.notExists(Disk.path("/var/lib/systemd/linger/" + System.getProperty("user.name")));
    }

    /** Returns whether it was moved. */
    static boolean enter(Hierarchy hierarchy) {
        Matcher login = LOGIN.matcher(hierarchy.own());
        if (!hierarchy.unified()
                || !login.matches()
                || needsLingering(hierarchy)
                || !ask("/run/user/" + login.group(1))) {
            return false;
        }
        for (long left = PATIENCE.dividedBy(PAUSE); left > 0; left--) {
            if (!Hierarchy.mounted().equals(List.of(hierarchy))) {
                return true;
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
        return false;
    }

    private static boolean ask(String runtimeFolder) {
        var request = new ProcessBuilder(
                        Text.words(REQUEST.formatted(ProcessHandle.current().pid()), ' '))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        request.environment().put("XDG_RUNTIME_DIR", runtimeFolder);
        try {
            Process busctl = request.start();
            boolean answered = busctl.waitFor(PATIENCE);
            busctl.destroy();
            return answered && busctl.exitValue() == 0;
        } catch (IOException | InterruptedException unavailable) {
            return false;
        }
    }
}
