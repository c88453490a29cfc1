package berth.advice.check;

import berth.advice.shell.Command;
import berth.advice.shell.Word;

/** A stretch of the script, as offsets into its text. The end is exclusive. */
public record Span(int start, int end) implements Place {
    public Span {
        if (start < 0 || end < start) {
            throw new IllegalArgumentException("not a span: " + start + "-" + end);
        }
    }

    /** The empty span at which to insert. */
    public static Span at(int offset) {
        return new Span(offset, offset);
    }

    public static Span of(Word word) {
        return new Span(word.start(), word.end());
    }

    public static Span of(Command command) {
        return new Span(command.start(), command.end());
    }

    public boolean overlaps(Span other) {
        return start < other.end && other.start < end;
    }

    public String in(String text) {
        return text.substring(start, end);
    }
}
