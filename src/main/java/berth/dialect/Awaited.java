package berth.dialect;

import berth.model.JobId;
import berth.model.Problem;
import java.io.IOException;
import java.util.Optional;

/** Refuses what the relay and the shepherds cannot do yet. */
final class Awaited {
    private Awaited() {}

    static Optional<String> readLine() {
        throw new Problem("berth cannot read answers yet");
    }

    static void write(String path, byte[] content) throws IOException {
        throw new IOException("berth cannot write files yet");
    }

    static boolean cancel(JobId job, int step, int signal) {
        throw new Problem("berth cannot cancel one step yet");
    }

    static boolean signal(JobId job, int step, int signal) {
        throw new Problem("berth cannot signal one step yet");
    }
}
