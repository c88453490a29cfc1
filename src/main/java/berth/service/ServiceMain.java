package berth.service;

import berth.model.Problem;
import berth.os.Libc;
import berth.os.Release;
import java.io.IOException;
import java.util.Optional;

/** The service process. The relay starts it, with a pipe as its output, and waits for that pipe to close. */
public final class ServiceMain {
    private ServiceMain() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Service service;
        try {
            Target target = Target.of(Optional.empty(), Callers.ownVariables());
            service = new Service(target, Release.current());
            Libc.redirectOutputTo(target.log());
        } catch (Problem problem) {
            refuse(problem.getMessage());
            return;
        } catch (IOException failure) {
            refuse("cannot start the service: " + failure.getMessage());
            return;
        }
        try {
            service.serve();
        } finally {
            // The database is always ready for a sudden end, so there is nothing to close.
            Runtime.getRuntime().halt(0);
        }
    }

    private static void refuse(String message) {
        message.lines().forEach(line -> System.err.println("berth: error: " + line));
        Runtime.getRuntime().halt(1);
    }
}
