package berth.cli.top;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.os.RawMode;
import berth.os.Window;
import berth.view.text.Row;
import berth.view.text.Screen;
import berth.view.text.Widths;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The terminal while it is ours. Only the rows that changed are written, each at its own address and with wrapping
 * off, so that a character whose width the terminal counts differently can harm no other row. JLine's Display moves
 * the cursor by its own count, and an emoji throws it off.
 */
final class Canvas {
    /** The other screen, no cursor, and no wrapping; and back. */
    private static final String TAKE = "\033[?1049h\033[?25l\033[?7l";

    private static final String GIVE_BACK = "\033[0m\033[H\033[2J\033[?7h\033[?25h\033[?1049l";

    /** A terminal that knows these shows what is between them all at once. */
    private static final String HOLD = "\033[?2026h";

    private static final String SHOW = "\033[?2026l";
    private static final int USUAL_COLUMNS = 80;
    private static final int USUAL_ROWS = 24;

    private final InputStream keyboard = new FileInputStream(FileDescriptor.in);
    private final OutputStream output;
    private final Screen screen;
    private @Nullable RawMode raw;
    private List<String> shown = List.of();

    Canvas(OutputStream output, Screen screen) {
        this.output = output;
        this.screen = screen;
    }

    Area area() {
        return new Area(
                screen.withWidth(Window.columns().orElse(USUAL_COLUMNS)),
                Window.rows().orElse(USUAL_ROWS));
    }

    /** Safe to repeat, as it must be after a shell has had the terminal. The next drawing writes every row. */
    synchronized void take() throws IOException {
        if (raw == null) {
            raw = RawMode.prepare();
            write(TAKE);
        }
        raw.enter();
        shown = List.of();
        notifyAll();
    }

    /** Safe to repeat. */
    synchronized void giveBack() throws IOException {
        RawMode mode = raw;
        raw = null;
        if (mode != null) {
            try {
                write(GIVE_BACK);
            } finally {
                mode.leave();
            }
        }
    }

    void draw(List<Row> rows, Area area) throws IOException {
        List<String> lines = rows.stream().map(row -> row.paint(area.screen())).toList();
        var changes = new StringBuilder();
        for (int i = 0; i < lines.size(); i++) {
            if (i >= shown.size() || !shown.get(i).equals(lines.get(i))) {
                changes.append("\033[").append(i + 1).append(";1H").append(lines.get(i));
                // In the last column, erasing to the end would take the last character too.
                Row row = rows.get(i);
                boolean full = row.highlighted() || Widths.of(row.text().stripTrailing()) >= area.width();
                changes.append(full ? "" : "\033[K");
            }
        }
        shown = lines;
        if (!changes.isEmpty()) {
            write(HOLD + changes + SHOW);
        }
    }

    /** Waits for keys. It takes none while the terminal is not ours, and throws once that has gone. */
    List<Key> keys() throws IOException, InterruptedException {
        RawMode.awaitInput();
        synchronized (this) {
            while (raw == null) {
                wait();
            }
            byte[] typed = new byte[4096];
            int count = keyboard.read(typed);
            return Key.in(Arrays.copyOf(typed, Math.max(0, count)));
        }
    }

    private void write(String text) throws IOException {
        output.write(text.getBytes(UTF_8));
    }
}
