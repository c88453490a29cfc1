package berth.cli;

import berth.engine.Host;
import berth.os.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** This machine's files, as this process sees them. */
final class LocalHost implements Host {
    @Override
    public Status inspect(String path) {
        Path file = Disk.path(path);
        return new Status(kind(file), Files.isWritable(file), Files.isExecutable(file));
    }

    @Override
    public byte[] read(String path, int limit) throws IOException {
        try (InputStream in = Files.newInputStream(Disk.path(path))) {
            return in.readNBytes(limit);
        } catch (IOException failure) {
            throw new IOException(Disk.reason(failure), failure);
        }
    }

    @Override
    public byte[] readInput(int limit) throws IOException {
        return System.in.readNBytes(limit);
    }

    private static Status.Kind kind(Path file) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return attributes.isDirectory()
                    ? Status.Kind.FOLDER
                    : attributes.isRegularFile() ? Status.Kind.FILE : Status.Kind.SPECIAL;
        } catch (AccessDeniedException hidden) {
            return Status.Kind.HIDDEN;
        } catch (IOException missing) {
            return Status.Kind.MISSING;
        }
    }
}
