package berth.view.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.model.Text;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The last lines of a job's output, as a terminal would have left them. It follows what progress bars and colours need,
 * and drops every other escape sequence, so that nothing in a log reaches the real terminal but text.
 */
public final class Scrollback {
    public static final int MOST_LINES = 20_000;

    /** A longer line goes on in the next. */
    public static final int LONGEST_LINE = 2000;

    /** In characters, with a change of colour counting as {@link #CELL_WEIGHT}. */
    private static final int MOST_WEIGHT = 4 << 20;

    private static final int CELL_WEIGHT = 32;

    /** How far up nested progress bars may go to rewrite a line. */
    private static final int REWRITABLE_LINES = 32;

    private static final int LONGEST_SEQUENCE = 512;
    private static final int TAB = 8;
    private static final char ESCAPE = '\033';
    private static final Pattern UNFINISHED =
            Pattern.compile("\033(?:\\[[0-?]*[ -/]*|[]PX^_][^\007\033]*\033?|[ -/]*)");
    private static final Pattern COMMAND = Pattern.compile("\033\\[([\\d;]*)([A-Za-z])");
    private static final List<Tint> COLOURS =
            List.of(Tint.PLAIN, Tint.RED, Tint.GREEN, Tint.YELLOW, Tint.BLUE, Tint.MAGENTA, Tint.CYAN, Tint.PLAIN);

    /** {@code first} counts the lines that were dropped before these. */
    public record Lines(long first, List<Row> rows, boolean readable) {
        public static final Lines NONE = new Lines(0, List.of(), true);
        public static final Lines UNREADABLE = new Lines(0, List.of(), false);
    }

    private record Glyph(int point, Tint tint) {}

    private final Deque<Row> settled = new ArrayDeque<>();
    private final List<List<Glyph>> open = new ArrayList<>(List.of(new ArrayList<>()));
    private final StringBuilder sequence = new StringBuilder();
    private final CharsetDecoder decoder = UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE);
    private ByteBuffer undecoded = ByteBuffer.allocate(0);
    private long dropped;
    private long weight;
    private int line;
    private int column;
    private Tint tint = Tint.PLAIN;
    private boolean bounded = true;

    /** One that drops no line, for a caller that bounds what it adds. */
    public static Scrollback unbounded() {
        var whole = new Scrollback();
        whole.bounded = false;
        return whole;
    }

    /** The bytes may end anywhere, even within a character or a sequence. */
    public void add(byte[] bytes) {
        undecoded = ByteBuffer.allocate(undecoded.remaining() + bytes.length)
                .put(undecoded)
                .put(bytes)
                .flip();
        CharBuffer text = CharBuffer.allocate(undecoded.remaining());
        decoder.decode(undecoded, text, false);
        text.flip().codePoints().forEach(this::take);
    }

    /** Words of berth's own, on a line of their own. What comes next starts afresh. */
    public void remark(String words) {
        sequence.setLength(0);
        undecoded = ByteBuffer.allocate(0);
        line = open.size() - 1;
        add(((open.getLast().isEmpty() ? "\r" : "\n") + "\033[2m[" + words + "]\033[m\n").getBytes(UTF_8));
    }

    public Lines lines() {
        var rows = new ArrayList<>(settled);
        open.subList(0, open.size() - (open.getLast().isEmpty() ? 1 : 0)).forEach(glyphs -> rows.add(row(glyphs)));
        return new Lines(dropped, rows, true);
    }

    private void take(int point) {
        // A sequence that is never finished must not swallow the rest of the log.
        if (point == '\n' || sequence.length() > LONGEST_SEQUENCE) {
            sequence.setLength(0);
        }
        if (point == ESCAPE || !sequence.isEmpty()) {
            continueSequence(point);
            return;
        }
        switch (point) {
            case '\n' -> newLine();
            case '\r' -> column = 0;
            case '\b' -> column = Math.max(0, column - 1);
            case '\t' -> column += TAB - column % TAB;
            default -> {
                if (!Character.isISOControl(point)) {
                    put(point);
                }
            }
        }
    }

    private void continueSequence(int point) {
        if (UNFINISHED.matcher(sequence.appendCodePoint(point)).matches()) {
            return;
        }
        Matcher command = COMMAND.matcher(sequence);
        if (command.matches()) {
            obey(
                    command.group(2).charAt(0),
                    Text.split(command.group(1), ';').stream()
                            .map(number -> number.isEmpty() || number.length() > 4 ? 0 : Integer.parseInt(number))
                            .toList());
        }
        sequence.setLength(0);
        if (point == ESCAPE) {
            sequence.append(ESCAPE);
        }
    }

    private void obey(char command, List<Integer> numbers) {
        int count = Math.max(1, numbers.getFirst());
        List<Glyph> glyphs = open.get(line);
        switch (command) {
            case 'A' -> line = Math.max(0, line - count);
            case 'B' -> line = Math.min(open.size() - 1, line + count);
            case 'G' -> column = Math.min(count, LONGEST_LINE) - 1;
            case 'K' ->
                glyphs.subList(numbers.getFirst() == 0 ? Math.min(column, glyphs.size()) : 0, glyphs.size())
                        .clear();
            case 'm' -> colour(numbers);
            default -> {}
        }
    }

    /** Black and white are left plain, since one of them is the background. */
    private void colour(List<Integer> codes) {
        for (int code : codes) {
            if (code == 38 || code == 48) {
                // The rest are a colour's own numbers, and no codes.
                tint = code == 38 ? Tint.PLAIN : tint;
                return;
            }
            boolean coloured = tint != Tint.PLAIN && tint != Tint.BOLD && tint != Tint.DIM;
            tint = switch (code) {
                case 0, 39 -> Tint.PLAIN;
                case 1 -> coloured ? tint : Tint.BOLD;
                case 2 -> coloured ? tint : Tint.DIM;
                case 22 -> coloured ? tint : Tint.PLAIN;
                default -> (code / 10 == 3 || code / 10 == 9) && code % 10 < 8 ? COLOURS.get(code % 10) : tint;
            };
        }
    }

    private void put(int point) {
        if (column >= LONGEST_LINE) {
            newLine();
        }
        List<Glyph> glyphs = open.get(line);
        while (glyphs.size() <= column) {
            glyphs.add(new Glyph(' ', Tint.PLAIN));
        }
        glyphs.set(column++, new Glyph(point, tint));
    }

    private void newLine() {
        column = 0;
        if (++line == open.size()) {
            open.add(new ArrayList<>());
        }
        if (open.size() > REWRITABLE_LINES) {
            line--;
            settled.add(row(open.removeFirst()));
            weight += weight(settled.getLast());
        }
        while (bounded && (settled.size() + REWRITABLE_LINES > MOST_LINES || weight > MOST_WEIGHT)) {
            weight -= weight(settled.removeFirst());
            dropped++;
        }
    }

    private static int weight(Row row) {
        return row.cells().stream()
                .mapToInt(cell -> CELL_WEIGHT + cell.text().length())
                .sum();
    }

    private static Row row(List<Glyph> glyphs) {
        var cells = new ArrayList<Cell>();
        var text = new StringBuilder();
        for (int i = 0; i < glyphs.size(); i++) {
            Glyph glyph = glyphs.get(i);
            text.appendCodePoint(glyph.point);
            if (i + 1 == glyphs.size() || glyphs.get(i + 1).tint != glyph.tint) {
                cells.add(new Cell(text.toString(), glyph.tint));
                text.setLength(0);
            }
        }
        return new Row(cells, false);
    }
}
