package berth.web.jobs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import berth.view.Html;
import berth.view.report.SheetMarkup;
import berth.view.text.Row;
import berth.view.text.Scrollback;
import berth.view.text.Tint;
import java.util.Arrays;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A part of a log, found without reading the rest of it.
 *
 * @param start the offset of its first byte
 * @param settled how many of its bytes are lines that nothing can rewrite. The others are sent again next time
 * @param size of the whole file
 */
@SuppressWarnings("ArrayRecordComponent") // chunks are never compared
record LogChunk(long start, byte[] bytes, int settled, long size) {
    static final int LARGEST = 64 << 10;

    /** A reader that has fallen further behind leaps to the end. */
    static final int FARTHEST_BEHIND = 16 * LARGEST;

    private static final Pattern LINE_DOWN_OR_UP = Pattern.compile("\n|\033\\[(\\d{0,2})A");

    /**
     * As markup.
     *
     * @param end where the next chunk starts
     * @param more whether the file already goes on after it
     */
    record Shown(long start, long end, boolean more, String lines, String open) {}

    interface Source {
        byte[] read(long offset, int limit);
    }

    record Reader(Source file, long size) {
        LogChunk last() {
            return growing(endingAt(size));
        }

        /** If the file has shrunk below the offset, or run far ahead, the chunk does not start there. */
        LogChunk from(long offset) {
            if (offset > size || size - offset > FARTHEST_BEHIND) {
                return last();
            }
            return growing(new LogChunk(offset, offset == size ? new byte[0] : file.read(offset, LARGEST), 0, size));
        }

        LogChunk before(long offset) {
            return endingAt(Math.min(offset, size));
        }

        /** From the start of a line, unless one line fills half of it. */
        private LogChunk endingAt(long end) {
            long from = Math.max(0, end - LARGEST);
            byte[] bytes = file.read(from, (int) (end - from));
            int skipped = 0;
            if (from > 0) {
                int line = new String(bytes, ISO_8859_1).indexOf('\n') + 1;
                skipped = line > 0 && line < LARGEST / 2 ? line : characterFrom(bytes, 0, 1);
            }
            return new LogChunk(
                    from + skipped, Arrays.copyOfRange(bytes, skipped, bytes.length), bytes.length - skipped, size);
        }

        /** A full chunk must settle something, or the reader would never get past it. */
        private LogChunk growing(LogChunk chunk) {
            int settled = settledLines(chunk.bytes);
            if (settled == 0 && chunk.bytes.length == LARGEST) {
                int rewrite = new String(chunk.bytes, ISO_8859_1).lastIndexOf('\r');
                settled = rewrite > 0 ? rewrite : characterFrom(chunk.bytes, LARGEST - 1, -1);
            }
            return new LogChunk(chunk.start, chunk.bytes, settled, size);
        }
    }

    Shown shown() {
        return new Shown(
                start,
                start + settled,
                start + bytes.length < size,
                markup(Arrays.copyOf(bytes, settled)),
                markup(Arrays.copyOfRange(bytes, settled, bytes.length)));
    }

    /** Up to the last line's end that no later movement of the cursor goes back over, as nested progress bars do. */
    private static int settledLines(byte[] bytes) {
        int climb = 0;
        for (MatchResult move : LINE_DOWN_OR_UP
                .matcher(new String(bytes, ISO_8859_1))
                .results()
                .toList()
                .reversed()) {
            if (move.group(1) != null) {
                climb += Math.max(1, Integer.parseInt("0" + move.group(1)));
            } else if (climb-- == 0) {
                return move.end();
            }
        }
        return 0;
    }

    /** The nearest offset at which a character of UTF-8 can start. */
    private static int characterFrom(byte[] bytes, int offset, int step) {
        int at = offset;
        while (Math.abs(at - offset) < 3 && at < bytes.length && (bytes[at] & 0xC0) == 0x80) {
            at += step;
        }
        return at;
    }

    private static String markup(byte[] bytes) {
        var screen = Scrollback.unbounded();
        screen.add(bytes);
        return Html.each(screen.lines().rows(), LogChunk::line).toString();
    }

    private static Html line(Row row) {
        return Html.of(
                "%s\n",
                Html.each(
                        row.cells(),
                        cell -> cell.tint() == Tint.PLAIN ? Html.of("%s", cell.text()) : SheetMarkup.cell(cell)));
    }
}
