package berth.advice.why;

import berth.engine.Explanation;
import berth.engine.Piece;
import berth.model.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The start and the end of a job's error output, as lines that a terminal will show and not obey.
 *
 * @param lines those to search; of a file that earlier runs may have written too, only those that are shown
 * @param tail the last few of them, cut to length
 */
public record ErrorOutput(String path, Status status, List<String> lines, List<String> tail) {
    /** Lmod wraps what follows this, and ends it with an empty line. */
    static final String LMOD_ERROR = "Lmod has detected the following error";

    private static final int MOST_WRAPPED_LINES = 6;

    /** Set-up fails at the start and programs at the end, so this much of each is read. */
    private static final int WINDOW = 64 << 10;

    private static final int TAIL_LINES = 10;
    private static final int LONGEST_SHOWN = 300;
    private static final int LONGEST_SEARCHED = 2000;
    private static final Pattern STYLING = Pattern.compile("\033\\[[\\d;?]{0,32}[A-Za-z]");
    private static final Pattern REORDERING = Pattern.compile("[\\u202A-\\u202E\\u2066-\\u2069\\u2028\\u2029]");

    public enum Status {
        READ,
        EMPTY,
        /** It is gone, cannot be read, or is not a regular file. */
        MISSING,
        /** It was last changed before the job started. */
        OLDER,
        /** It has changed since the job ended, so it may be another job's. */
        NEWER
    }

    /** Reads part of a file, as {@link Engine#output} does. */
    @FunctionalInterface
    public interface Source {
        Piece read(String path, long offset, int limit);
    }

    public static ErrorOutput of(Explanation.Log log, Source files) {
        Piece head = files.read(log.path(), 0, 2 * WINDOW);
        Status status = status(head, log);
        if (status != Status.READ) {
            return new ErrorOutput(log.path(), status, List.of(), List.of());
        }
        boolean whole = head.fileSize() <= head.bytes().length;
        List<String> end = whole
                ? lines(head.bytes())
                : lines(files.read(log.path(), head.fileSize() - WINDOW, WINDOW).bytes());
        List<String> start = whole ? List.of() : lines(Arrays.copyOf(head.bytes(), WINDOW));
        List<String> last = ending(end);
        List<String> tail = last.stream()
                .filter(line -> !line.isEmpty())
                .map(ErrorOutput::clipped)
                .toList();
        return new ErrorOutput(
                log.path(),
                tail.isEmpty() ? Status.EMPTY : status,
                unwrapped(
                        log.appended()
                                ? last
                                : Stream.concat(start.stream(), end.stream()).toList()),
                tail);
    }

    /** The lines to show, with the empty ones among them. */
    private static List<String> ending(List<String> lines) {
        int from = lines.size();
        for (int shown = 0; from > 0 && shown < TAIL_LINES; ) {
            if (!lines.get(--from).isEmpty()) {
                shown++;
            }
        }
        return lines.subList(from, lines.size());
    }

    /** With each of Lmod's errors on one line, and no empty ones. */
    private static List<String> unwrapped(List<String> lines) {
        var joined = new ArrayList<String>();
        int room = 0;
        for (String line : lines) {
            if (line.isEmpty()) {
                room = 0;
            } else if (room > 0 && !line.contains(LMOD_ERROR)) {
                joined.add(joined.removeLast() + " " + line.strip());
                room--;
            } else {
                joined.add(line);
                room = line.contains(LMOD_ERROR) ? MOST_WRAPPED_LINES : 0;
            }
        }
        return joined;
    }

    static String clipped(String line) {
        return line.codePointCount(0, line.length()) <= LONGEST_SHOWN
                ? line
                : line.substring(0, line.offsetByCodePoints(0, LONGEST_SHOWN)) + "...";
    }

    private static Status status(Piece piece, Explanation.Log log) {
        if (piece.isOfSameVersionAs(Piece.NONE)) {
            return Status.MISSING;
        }
        if (piece.modified().isBefore(log.from())) {
            return Status.OLDER;
        }
        return piece.modified().isAfter(log.until()) ? Status.NEWER : Status.READ;
    }

    /** Of a progress bar that redraws its line, only the last drawing is kept. */
    private static List<String> lines(byte[] bytes) {
        return Text.split(STYLING.matcher(Text.decode(bytes)).replaceAll(""), '\n').stream()
                .map(String::stripTrailing)
                .map(line -> line.substring(line.lastIndexOf('\r') + 1))
                .map(line -> line.substring(0, Math.min(line.length(), LONGEST_SEARCHED)))
                .map(line -> Text.printable(
                        REORDERING.matcher(line.replace("\t", "    ")).replaceAll("?")))
                .toList();
    }
}
