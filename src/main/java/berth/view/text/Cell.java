package berth.view.text;

import berth.model.Text;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A piece of one line. Whatever text it is given, it holds what a terminal will show and not obey. */
public record Cell(String text, Tint tint) {
    /** For what is unknown, which is never shown as zero. */
    public static final Cell MISSING = new Cell("-", Tint.DIM);

    public static final Cell BLANK = new Cell("", Tint.PLAIN);

    public Cell {
        text = Text.printable(text);
    }

    public static Cell of(@Nullable String text) {
        return text == null ? MISSING : new Cell(text, Tint.PLAIN);
    }

    public static Cell of(Optional<String> text) {
        return text.map(Cell::of).orElse(MISSING);
    }

    public Cell tinted(Tint other) {
        return new Cell(text, other);
    }

    public int width() {
        return Widths.of(text);
    }
}
