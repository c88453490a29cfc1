package berth.engine;

import berth.os.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** This machine's files, as this process sees them. A pipe can be read only once, so what was read is kept. */
public final class LocalHost implements Host {
    private final Map<String, byte[]> pipes = new HashMap<>();
    private byte @Nullable [] input;

    @Override
    public Status inspect(String path) {
        Path file = Disk.path(path);
        return new Status(kind(file), Files.isWritable(file), Files.isExecutable(file));
    }

    @Override
    public byte[] read(String path, int limit) throws IOException {
        byte[] kept = pipes.get(path);
        if (kept != null) {
            return kept;
        }
        Path file = Disk.path(path);
        try (InputStream in = Files.newInputStream(file)) {
            byte[] content = in.readNBytes(limit);
            if (kind(file) == Status.Kind.SPECIAL) {
                pipes.put(path, content);
            }
            return content;
        } catch (IOException failure) {
            throw new IOException(Disk.reason(failure), failure);
        }
    }

    @Override
    public byte[] readInput(int limit) throws IOException {
        if (input == null) {
            input = System.in.readNBytes(limit);
        }
        return input;
    }

    /** Only of a regular file, since reading a pipe or a device would take the output from its real reader. */
    public Piece piece(String path, long offset, int limit) {
        Path file = Disk.path(path);
        if (!Files.isRegularFile(file)) {
            return Piece.NONE;
        }
        try (FileChannel channel = FileChannel.open(file)) {
            Instant modified = Files.getLastModifiedTime(file).toInstant();
            long size = channel.size();
            ByteBuffer bytes = ByteBuffer.allocate(Math.clamp(size - offset, 0, limit));
            channel.read(bytes, offset);
            return new Piece(Arrays.copyOf(bytes.array(), bytes.position()), size, modified);
        } catch (IOException removed) {
            return Piece.NONE;
        }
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
