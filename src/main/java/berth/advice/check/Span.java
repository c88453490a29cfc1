package berth.advice.check;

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

    public boolean overlaps(Span other) {
        return start < other.end && other.start < end;
    }

    public String in(String text) {
        return text.substring(start, end);
    }
}
