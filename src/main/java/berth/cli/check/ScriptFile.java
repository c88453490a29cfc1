package berth.cli.check;

import static java.nio.file.StandardCopyOption.*;
import static java.nio.file.StandardOpenOption.*;

import berth.model.Problem;
import berth.model.Text;
import berth.os.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.UUID;

/** Rewrites a user's script, so that it is never lost and stays the same file to all that know it. */
final class ScriptFile {
    private ScriptFile() {}

    /** A finished copy takes the file's place. Where that would part it from a hard link or its owner, the copy is only a spare. */
    static void replace(String path, String before, String after) {
        try {
            Path file = Disk.path(path).toRealPath();
            if (!Files.isWritable(file)) {
                throw new AccessDeniedException(path);
            }
            Path copy = file.resolveSibling(".berth-fix-" + UUID.randomUUID());
            try {
                Files.copy(file, copy, COPY_ATTRIBUTES);
                if (!Arrays.equals(Files.readAllBytes(copy), Text.encode(before))) {
                    throw new IOException("it has changed since it was read");
                }
                write(copy, after);
                if (canStandIn(copy, file)) {
                    Files.move(copy, file, ATOMIC_MOVE);
                    return;
                }
            } catch (IOException failure) {
                Files.deleteIfExists(copy);
                throw failure;
            }
            writeInPlace(file, after, copy);
        } catch (IOException failure) {
            throw new Problem(
                    "cannot correct " + Text.shownWord(path) + ": " + Disk.reason(failure) + "; it is as it was");
        }
    }

    private static boolean canStandIn(Path copy, Path file) throws IOException {
        String identity = "unix:uid,gid,mode,nlink";
        return Files.readAttributes(copy, identity).equals(Files.readAttributes(file, identity));
    }

    private static void writeInPlace(Path file, String text, Path spare) {
        try {
            write(file, text);
            Files.delete(spare);
        } catch (IOException failure) {
            throw new Problem("cannot write " + Text.shownWord(Disk.name(file)) + ": " + Disk.reason(failure)
                    + "; the corrected script is in " + Text.shownWord(Disk.name(spare)));
        }
    }

    private static void write(Path file, String text) throws IOException {
        try (FileChannel channel = FileChannel.open(file, WRITE)) {
            ByteBuffer bytes = ByteBuffer.wrap(Text.encode(text));
            while (bytes.hasRemaining()) {
                channel.write(bytes);
            }
            channel.truncate(bytes.limit()).force(true);
        }
    }
}
