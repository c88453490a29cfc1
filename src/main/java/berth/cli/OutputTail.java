package berth.cli;

import berth.os.Disk;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Copies what is added to one of a job's output files. */
final class OutputTail {
    private static final int PIECE = 1 << 20;

    private final Path file;
    private final OutputStream destination;
    private long offset;
    private boolean midLine;

    OutputTail(String path, OutputStream destination) {
        this.file = Disk.path(path);
        this.destination = destination;
    }

    /** Copies one piece, so that a job that floods its output cannot keep Ctrl-C waiting. Throws if nobody reads. */
    boolean copyPiece() throws IOException {
        byte[] piece = read();
        if (piece.length > 0) {
            destination.write(piece);
            offset += piece.length;
            midLine = piece[piece.length - 1] != '\n';
        }
        return piece.length > 0;
    }

    boolean endedMidLine() {
        return midLine;
    }

    /** Reading a pipe or a device would take the output from its real reader. */
    private byte[] read() {
        if (!Files.isRegularFile(file)) {
            return new byte[0];
        }
        try (FileChannel channel = FileChannel.open(file)) {
            if (channel.size() < offset) {
                offset = 0;
            }
            ByteBuffer piece = ByteBuffer.allocate(Math.clamp(channel.size() - offset, 0, PIECE));
            channel.read(piece, offset);
            return Arrays.copyOf(piece.array(), piece.position());
        } catch (IOException removed) {
            return new byte[0];
        }
    }
}
