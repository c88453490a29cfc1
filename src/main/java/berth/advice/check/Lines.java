package berth.advice.check;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A text by its lines. Only "\n" ends one, as for the kernel and for Slurm. */
public final class Lines {
    /** The text has no "\n". */
    public record Line(int number, int start, String text) {
        public int end() {
            return start + text.length();
        }

        public Span span() {
            return new Span(start, end());
        }

        /** From offsets into this line. */
        public Span span(int from, int to) {
            return new Span(start + from, start + to);
        }
    }

    private final String text;
    private final int[] starts;

    public Lines(String text) {
        this.text = text;
        this.starts = IntStream.range(0, Math.max(1, text.length()))
                .filter(i -> i == 0 || text.charAt(i - 1) == '\n')
                .toArray();
    }

    public int count() {
        return starts.length;
    }

    /** The first is 1. */
    public Line number(int number) {
        int start = starts[number - 1];
        int end = text.indexOf('\n', start);
        return new Line(number, start, text.substring(start, end < 0 ? text.length() : end));
    }

    public int numberAt(int offset) {
        int found = Arrays.binarySearch(starts, offset);
        return found >= 0 ? found + 1 : -found - 1;
    }

    public Line at(int offset) {
        return number(numberAt(offset));
    }

    /** What stands before the offset on its line. */
    public String before(int offset) {
        return text.substring(starts[numberAt(offset) - 1], offset);
    }

    public Stream<Line> stream() {
        return IntStream.rangeClosed(1, count()).mapToObj(this::number);
    }

    /** The line with its "\n". */
    public Span whole(Line line) {
        return new Span(line.start(), Math.min(text.length(), line.end() + 1));
    }
}
