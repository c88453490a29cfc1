package berth.advice.check;

import berth.advice.check.Lines.Line;
import java.util.*;
import java.util.List;
import java.util.regex.*;
import java.util.regex.Pattern;
import java.util.stream.*;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The comments that turn rules off: "# berth: ignore CODE" for a line, and "# berth: ignore-file CODE" for all. */
final class Silences {
    /** One code in such a comment, or an empty one if it has none. It covers the lines from first to last. */
    record Silence(String code, Span span, int first, int last) {}

    static final Subject.Derived<Silences> OF = Silences::new;

    private static final int MOST = 1_000;
    private static final int ALL_LINES = Integer.MAX_VALUE;

    /** The codes have commas between them. Any words after them are the author's reason. */
    private static final Pattern COMMENT = Pattern.compile(
            "#\\h*+berth:\\h*+ignore(-file)?(?![\\w-])[\\h=:]*+((?:[\\w-]++(?:\\h*+,\\h*+)?+){0,1}+(?:(?<=[,\\h])[\\w-]++(?:\\h*+,\\h*+)?+){0,50}+)");

    private static final Pattern CODE = Pattern.compile("[\\w-]++|^$");

    private final Lines lines;
    private final List<Silence> all;

    private Silences(Subject subject) {
        this.lines = subject.lines();
        this.all = COMMENT.matcher(subject.text())
                .results()
                .limit(MOST)
                .filter(comment -> isInAComment(comment, subject))
                .flatMap(this::read)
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
    private boolean isInAComment(MatchResult comment, Subject subject) {
        return IntStream.rangeClosed(lines.at(comment.start()).start(), comment.start())
                .anyMatch(offset -> subject.text().charAt(offset) == '#' && subject.startsComment(offset));
    }

    private Stream<Silence> read(MatchResult comment) {
        Line line = lines.at(comment.start());
        boolean alone = line.text().substring(0, comment.start() - line.start()).isBlank();
        boolean file = comment.group(1) != null;
        int first = file ? 1 : alone ? line.number() : startOfCommand(line.number());
        int last = file ? ALL_LINES : alone ? endOfCommandBelow(line.number()) : line.number();
        int offset = comment.start(2);
        return CODE.matcher(comment.group(2))
                .results()
                .map(code -> new Silence(
                        code.group(),
                        code.group().isEmpty()
                                ? new Span(comment.start(), comment.end())
                                : new Span(offset + code.start(), offset + code.end()),
                        first,
                        last));
    }

    private int startOfCommand(int number) {
        int first = number;
        while (first > 1 && continues(first - 1)) {
            first--;
        }
        return first;
    }

    /** Several of these comments may stand above one line. */
    private int endOfCommandBelow(int number) {
        int last = number;
        while (last < lines.count()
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
