package berth.service;

import berth.model.Caller;
import berth.model.Problem;
import berth.model.Text;
import berth.os.Libc;
import berth.os.Readiness;
import berth.os.Release;
import berth.os.SharedFolders;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * The service process. The relay starts it, with a pipe as its output, and waits for that pipe to close. In the foreground
 * it keeps its caller's output, and stays until it is stopped.
 */
public final class ServiceMain {
    private static final Duration TIME_TO_LEAVE = Duration.ofSeconds(10);

    private ServiceMain() {}

    public static void main(String[] arguments) throws IOException {
        Libc.enterRootFolder();
        // The database is always ready for a sudden end, so there is nothing to close.
        Runtime.getRuntime().halt(run(arguments[0].equals("shared"), arguments[1].equals("foreground")));
    }

    static int run(boolean shared, boolean inForeground) {
        try {
            Caller own = Callers.ownVariables();
            Target target =
                    shared ? Target.of(SharedFolders.of(own)) : Target.of(Optional.empty(), own, Release.current());
            var service = new Service(target, Release.current());
            if (shared || inForeground) {
                leaveOnSignal(service);
            }
            if (inForeground) {
                System.err.println("berth: serving on " + Text.printable(target.socket()));
                Readiness.announce(own);
            } else {
                Libc.redirectOutputTo(target.log());
            }
            service.serve(!shared && !inForeground);
            if (inForeground && !service.wasDismissed()) {
                // A supervisor must see a failure, or it may not start another.
                throw new Problem("the service cannot go on: its engine has failed, or its folder or release has gone");
            }
            return 0;
        } catch (Service.AlreadyRunning other) {
            if (inForeground) {
                System.err.println("berth: error: the service is already running; `berth service stop` stops it");
            }
            return inForeground ? 1 : 0;
        } catch (Problem problem) {
            problem.getMessage().lines().forEach(line -> System.err.println("berth: error: " + line));
            return 1;
        } catch (IOException | InterruptedException failure) {
            System.err.println("berth: error: the service cannot run: " + failure.getMessage());
            return 1;
        }
    }

    /** TERM and Ctrl-C become an orderly stop: the hook only holds the JVM until the main thread halts it. */
    private static void leaveOnSignal(Service service) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            service.dismiss();
            LockSupport.parkNanos(TIME_TO_LEAVE.toNanos());
        }));
    }
}
