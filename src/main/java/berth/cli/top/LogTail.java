package berth.cli.top;

import berth.device.Quantities;
import berth.engine.Engine;
import berth.engine.Piece;
import berth.view.text.Scrollback;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/** Reads what is added to a file, and skips ahead when it is too far behind. */
final class LogTail {
    static final int MOST_BEHIND = 1 << 20;

    private final Engine engine;
    private final String path;
    private Scrollback scrollback = new Scrollback();
    private long offset;

    LogTail(Engine engine, String path) {
        this.engine = engine;
        this.path = path;
    }

    /** Empty if nothing has changed. */
    Optional<Scrollback.Lines> read() {
        Piece extent = engine.output(path, offset, 0);
        if (extent.isOfSameVersionAs(Piece.NONE)) {
            return offset == 0 ? Optional.of(Scrollback.Lines.UNREADABLE) : Optional.empty();
        }
        if (extent.fileSize() == offset) {
            return offset == 0 ? Optional.of(scrollback.lines()) : Optional.empty();
        }
        if (extent.fileSize() < offset) {
            offset = 0;
            scrollback = new Scrollback();
        }
        long start = Math.max(offset, extent.fileSize() - MOST_BEHIND);
        byte[] bytes = engine.output(path, start, MOST_BEHIND).bytes();
        int partial = start > offset ? firstLineLength(bytes) : 0;
        if (start > offset) {
            scrollback.remark(Quantities.bytes((double) (start + partial - offset)) + " not shown");
        }
        scrollback.add(Arrays.copyOfRange(bytes, partial, bytes.length));
        offset = start + bytes.length;
        return Optional.of(scrollback.lines());
    }

    /** Zero if there is no end to it nearby. */
    private static int firstLineLength(byte[] bytes) {
        return IntStream.range(0, Math.min(bytes.length, Scrollback.LONGEST_LINE))
                        .filter(i -> bytes[i] == '\n')
                        .findFirst()
                        .orElse(-1)
                + 1;
    }
}
