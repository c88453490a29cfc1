package berth.service;

import berth.model.Problem;
import berth.os.Libc;
import berth.os.Release;
import java.io.IOException;
import java.util.Optional;

/** The service process. The relay starts it, with a pipe as its output, and waits for that pipe to close. */
public final class ServiceMain {
    private ServiceMain() {}

    public static void main(String[] arguments) {
        // The database is always ready for a sudden end, so there is nothing to close.
        Runtime.getRuntime().halt(run());
    }

    private static int run() {
        try {
            Target target = Target.of(Optional.empty(), Callers.ownVariables(), Release.current());
            var service = new Service(target, Release.current());
            Libc.redirectOutputTo(target.log());
            service.serve();
            return 0;
        } catch (Service.AlreadyRunning other) {
            return 0;
        } catch (Problem problem) {
            problem.getMessage().lines().forEach(line -> System.err.println("berth: error: " + line));
            return 1;
        } catch (IOException | InterruptedException failure) {
            System.err.println("berth: error: the service cannot run: " + failure.getMessage());
            return 1;
        }
    }
}
