package berth.service;

import berth.os.Disk;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * A lock beside the socket, which the service holds until it listens, and loses if it dies first. Any user can test it.
 * The relay's shared.c knows it too.
 */
public final class Startup implements AutoCloseable {
    private final FileChannel channel;

    /** The file is new, and closed to others until it is locked, so that no user can hold the start up. */
    Startup(Target target) throws IOException {
        Path file = fileOf(target);
        Files.deleteIfExists(file);
        channel = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        channel.lock();
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
    }

    public static boolean isUnderWay(Target target) {
        try (var file = FileChannel.open(fileOf(target))) {
            return file.tryLock(0, Long.MAX_VALUE, true) == null;
        } catch (IOException neverStarted) {
            return false;
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private static Path fileOf(Target target) {
        return Disk.path(target.socket()).resolveSibling("starting");
    }
}
