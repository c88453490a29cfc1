package berth.embedded.store;

import berth.os.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * SQLite's log of the latest commits (sqlite.org/fileformat.html, section 4). SQLite takes the first bad checksum for
 * the log's end and drops the rest in silence, which is right only after a write that was cut short. Each commit is on
 * the disk before the next begins, so a whole transaction beyond the bad one proves damage.
 */
final class WriteAheadLog {
    /** {@code at} is the first frame that SQLite would drop, and {@code end} is past the last that was committed. */
    record Damage(long salt, int at, int end) {}

    /** {@code isSound} if its checksum follows from the one that is stored before it. */
    private record Frame(long salt, boolean commits, boolean isSound) {}

    private static final int PAGE_BYTES = 4096;
    private static final int HEADER_BYTES = 32;
    private static final int HEADER_SALT = 16;
    private static final int HEADER_SUM = 24;
    private static final int FRAME_PAGE_COUNT = 4;
    private static final int FRAME_SALT = 8;
    private static final int FRAME_SUM = 16;
    private static final int FRAME_PAGE = 24;
    private static final int FRAME_BYTES = FRAME_PAGE + PAGE_BYTES;

    /** Of a log whose checksums are over little-endian words, as on every machine that berth runs on. */
    private static final int MAGIC = 0x377f0682;

    private static final int FORMAT = 3007000;

    private final Path file;
    private final List<Frame> frames = new ArrayList<>();
    private final Optional<Damage> damage;

    WriteAheadLog(Path database) throws IOException {
        file = of(database);
        damage = Files.exists(file) ? scan() : Optional.empty();
    }

    static Path of(Path database) {
        return Disk.path(Disk.name(database) + "-wal");
    }

    Optional<Damage> damage() {
        return damage;
    }

    /** Rewrites a damaged log without its bad frames, so that SQLite reads those after them. Only for a copy. */
    void mend() throws IOException {
        Damage found = damage.orElseThrow();
        Path mended = file.resolveSibling("mended-wal");
        try (var in = FileChannel.open(file);
                var out = Files.newOutputStream(mended)) {
            var bytes = ByteBuffer.allocate(FRAME_BYTES);
            bytes.putInt(MAGIC).putInt(FORMAT).putInt(PAGE_BYTES).putLong(HEADER_SALT, found.salt);
            long sum = sum(0, bytes, 0, HEADER_SUM);
            out.write(bytes.putLong(HEADER_SUM, sum).array(), 0, HEADER_BYTES);
            for (int index = 0; index < found.end; index++) {
                if (frames.get(index).isSound && read(in, index, bytes)) {
                    sum = frameSum(sum, bytes);
                    out.write(bytes.putLong(FRAME_SALT, found.salt)
                            .putLong(FRAME_SUM, sum)
                            .array());
                }
            }
        }
        Files.move(mended, file, StandardCopyOption.REPLACE_EXISTING);
    }

    private Optional<Damage> scan() throws IOException {
        var header = ByteBuffer.allocate(HEADER_BYTES);
        try (var in = FileChannel.open(file)) {
            in.read(header, 0);
            long before = header.getLong(HEADER_SUM);
            boolean headerIsSound = header.getInt(0) == MAGIC && before == sum(0, header, 0, HEADER_SUM);
            long named = header.getLong(HEADER_SALT);
            var bytes = ByteBuffer.allocate(FRAME_BYTES);
            while (read(in, frames.size(), bytes)) {
                long salt = bytes.getLong(FRAME_SALT);
                long stored = bytes.getLong(FRAME_SUM);
                // Frames with another salt are left from before the log last began again.
                boolean mayCount = bytes.getInt(0) != 0 && (salt == named || !headerIsSound);
                frames.add(new Frame(
                        salt, bytes.getInt(FRAME_PAGE_COUNT) != 0, mayCount && stored == frameSum(before, bytes)));
                before = stored;
            }
            return headerIsSound ? damageFrom(firstBadFrame(), named) : damageFrom(0, likelySalt(named));
        }
    }

    private int firstBadFrame() {
        return (int) frames.stream().takeWhile(Frame::isSound).count();
    }

    private long likelySalt(long named) {
        return frames.stream()
                .filter(frame -> frame.isSound || frame.salt == named)
                .map(Frame::salt)
                .filter(salt -> salt != 0)
                .findFirst()
                .orElse(named);
    }

    private Optional<Damage> damageFrom(int bad, long salt) {
        int end = 0;
        boolean wholeSinceACommit = false;
        for (int index = bad; index < frames.size(); index++) {
            Frame frame = frames.get(index);
            wholeSinceACommit &= frame.isSound && frame.salt == salt;
            if (frame.commits && frame.salt == salt) {
                end = wholeSinceACommit ? index + 1 : end;
                wholeSinceACommit = true;
            }
        }
        return end == 0 ? Optional.empty() : Optional.of(new Damage(salt, bad, end));
    }

    private static boolean read(FileChannel in, int index, ByteBuffer frame) throws IOException {
        return in.read(frame.clear(), HEADER_BYTES + (long) index * FRAME_BYTES) == FRAME_BYTES;
    }

    private static long frameSum(long before, ByteBuffer frame) {
        return sum(sum(before, frame, 0, FRAME_SALT), frame, FRAME_PAGE, FRAME_BYTES);
    }

    /** A checksum is two words, kept here as the file has them. */
    private static long sum(long before, ByteBuffer bytes, int from, int to) {
        ByteBuffer words = bytes.duplicate().order(ByteOrder.LITTLE_ENDIAN);
        int first = (int) (before >>> Integer.SIZE);
        int second = (int) before;
        for (int at = from; at < to; at += Long.BYTES) {
            first += words.getInt(at) + second;
            second += words.getInt(at + Integer.BYTES) + first;
        }
        return (long) first << Integer.SIZE | Integer.toUnsignedLong(second);
    }
}
