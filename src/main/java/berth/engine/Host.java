package berth.engine;

import java.io.IOException;

/** A target's files, as the user sees them. The service never opens a user's path itself. */
public interface Host {
    /** {@code HIDDEN} means that a folder on the way may not be entered. */
    record Status(Kind kind, boolean writable, boolean executable) {
        public enum Kind {
            FILE,
            FOLDER,
            SPECIAL,
            MISSING,
            HIDDEN
        }
    }

    Status inspect(String path);

    /** At most {@code limit} bytes. The exception's message is the cause in the system's words. */
    byte[] read(String path, int limit) throws IOException;

    byte[] readInput(int limit) throws IOException;
}
