package berth.advice.check;

import berth.advice.check.Lines.Line;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The comments that turn rules off: "# berth: ignore CODE" for a line, and "# berth: ignore-file CODE" for all. */
final class Silences {
    /** One code in such a comment, or an empty one if it has none. It covers the lines from first to last. */
    record Silence(String code, Span span, int first, int last) {}

    static final Subject.Derived<Silences> OF = Silences::new;

    private static final int MOST = 1_000;
    private static final int LONGEST_LINE = 10_000;
    private static final int MOST_LINES_OF_A_COMMAND = 200;
    private static final int ALL_LINES = Integer.MAX_VALUE;

    /** The codes have commas between them. Any words after them are the author's reason. */
    private static final Pattern COMMENT =
            Pattern.compile("#\\h*+berth:\\h*+ignore(-file)?(?![\\w-])[\\h=:]*+([\\w-]++(?:\\h*+,\\h*+[\\w-]++)*+)?");

    private static final Pattern CODE = Pattern.compile("[\\w-]++");

    private final Lines lines;
    private final List<Silence> all;

    private Silences(Subject subject) {
        this.lines = subject.lines();
        this.all = lines.stream()
                .filter(line ->
                        line.text().length() <= LONGEST_LINE && line.text().contains("berth:"))
                .flatMap(line -> COMMENT.matcher(line.text())
                        .results()
                        .filter(comment -> isInAComment(comment, line, subject))
                        .flatMap(comment -> read(comment, line)))
                .limit(MOST)
                .toList();
    }

    List<Silence> all() {
        return all;
    }

    boolean covers(Finding finding) {
        int line = finding.place() instanceof Span span ? lines.numberAt(span.start()) : ALL_LINES;
        return all.stream()
                .anyMatch(silence ->
                        silence.code.equals(finding.code()) && silence.first <= line && line <= silence.last);
    }

    /** It may follow another comment on its line. */
    private static boolean isInAComment(MatchResult comment, Line line, Subject subject) {
        return IntStream.rangeClosed(0, comment.start())
                .anyMatch(i -> line.text().charAt(i) == '#' && subject.startsComment(line.start() + i));
    }

    private Stream<Silence> read(MatchResult comment, Line line) {
        boolean alone = line.text().substring(0, comment.start()).isBlank();
        boolean file = comment.group(1) != null;
        int first = file ? 1 : alone ? line.number() : startOfCommand(line.number());
        int last = file ? ALL_LINES : alone ? endOfCommandBelow(line.number()) : line.number();
        if (comment.group(2) == null) {
            return Stream.of(new Silence("", line.span(comment.start(), comment.end()), first, last));
        }
        int offset = comment.start(2);
        return CODE.matcher(comment.group(2))
                .results()
                .map(code ->
                        new Silence(code.group(), line.span(offset + code.start(), offset + code.end()), first, last));
    }

    private int startOfCommand(int number) {
        int first = number;
        while (first > Math.max(1, number - MOST_LINES_OF_A_COMMAND) && continues(first - 1)) {
            first--;
        }
        return first;
    }

    /** Several of these comments may stand above one line. */
    private int endOfCommandBelow(int number) {
        int last = number;
        while (last < Math.min(lines.count(), number + MOST_LINES_OF_A_COMMAND)
                && (continues(last)
                        || COMMENT.matcher(lines.number(last).text().strip()).lookingAt())) {
            last++;
        }
        return last;
    }

    private boolean continues(int number) {
        return lines.number(number).text().endsWith("\\");
    }
}
