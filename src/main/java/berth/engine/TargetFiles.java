package berth.engine;

import java.io.IOException;

/** The files that a job's options can name, as the user sees them. The service never opens a user's path itself. */
public interface TargetFiles {
    Host.Status inspect(String path);

    /** At most {@code limit} bytes. The exception's message is the cause in the system's words. */
    byte[] read(String path, int limit) throws IOException;

    /** The standard input of the user's command. */
    byte[] readInput(int limit) throws IOException;
}
