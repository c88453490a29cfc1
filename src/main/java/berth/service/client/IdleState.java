package berth.service.client;

import berth.model.Problem;
import berth.os.Release;
import berth.os.SharedFolders;
import berth.service.SharedServer;
import berth.service.StateFolder;
import berth.service.Target;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A target's state folder, in which no service runs or can start until this is closed. */
final class IdleState implements AutoCloseable {
    private final Path folder;
    private final FileChannel lock;

    /** Throws a {@link Problem} if a service runs there. */
    IdleState(Target target, Release release) throws IOException {
        SharedFolders shared = target.shared();
        folder = shared == null ? StateFolder.prepare(target) : SharedServer.prepare(shared, release);
        lock = FileChannel.open(folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (lock.tryLock() == null) {
            lock.close();
            throw new Problem("the service is running; stop it first with `berth service stop`"
                    + (shared == null
                            ? "\nany command that is following a job starts it again, so end those too"
                            : ""));
        }
    }

    Path folder() {
        return folder;
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
