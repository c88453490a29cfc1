package berth.advice.check;

import berth.advice.check.Lines.Line;
import berth.model.Spelling;
import berth.slurm.Typography;
import berth.slurm.option.Directives;
import berth.slurm.option.JudgedOption;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Options that were written as a directive, and that sbatch will not see.
 *
 * @param mark all that stands before the options; it may be empty
 */
public record UnreadDirective(Cause cause, Line line, Span mark, List<JudgedOption> options) {
    public enum Cause {
        /** "#SBTACH", "#sbatch", "SBATCH", an indent, or no mark at all. */
        MISSPELT,
        /** "# SBATCH". */
        SPACED,
        /** It follows the "#!" line's words, or another directive's. */
        CROWDED,
        /** An invisible character stands before or in the mark. */
        DISGUISED,
        /** It follows a command. */
        LATE
    }

    private static final String MARK = "#SBATCH";

    /** Groups: all before the word, and the word. "##" and "#!" are how people turn a directive off. */
    private static final Pattern NEAR_MARK =
            Pattern.compile("(\\h*+(?:#\\h*+|[!$@])?)([A-Za-z]{5,7})(?=\\h++-)|\\h*+(?=--[a-z])");

    private static final Pattern SECOND_MARK = Pattern.compile("(?<!#)#SBATCH(?=\\h++-)");

    static List<UnreadDirective> in(Subject subject) {
        Stream<UnreadDirective> above = subject.header().lines().flatMap(line -> inHeader(line).stream());
        Stream<UnreadDirective> below = subject.header()
                .rest()
                .filter(line -> line.text().startsWith(MARK) && subject.startsComment(line.start()))
                .flatMap(line -> of(Cause.LATE, line, 0, MARK.length()).stream());
        return Stream.concat(above, below).limit(Directives.MOST_LINES).toList();
    }

    /** Its options that nothing else gives. Any other is most likely an old choice, kept as a note. */
    public List<JudgedOption> lostFrom(Subject subject) {
        return options.stream()
                .filter(option -> subject.lastGiven(option.name()).isEmpty())
                .toList();
    }

    private static Optional<UnreadDirective> inHeader(Line line) {
        String text = line.text();
        if (text.startsWith(MARK) || (line.number() == 1 && text.startsWith("#!"))) {
            Matcher second = SECOND_MARK.matcher(text);
            boolean found = second.find(1)
                    && Header.directive(line).stream()
                            .allMatch(first -> first.options().end() <= line.start() + second.start());
            return found ? of(Cause.CROWDED, line, second.start(), second.end()) : Optional.empty();
        }
        String plain = Typography.plain(text);
        if (plain.stripLeading().startsWith(MARK) && !text.stripLeading().startsWith(MARK)) {
            return Optional.of(new UnreadDirective(
                    Cause.DISGUISED,
                    line,
                    line.span(),
                    JudgedOption.line(plain.stripLeading().substring(MARK.length()))));
        }
        Matcher near = NEAR_MARK.matcher(text);
        if (!near.lookingAt()) {
            return Optional.empty();
        }
        if (near.group(2) == null) {
            return of(Cause.MISSPELT, line, 0, near.end());
        }
        boolean spaced = near.group(1).matches("\\h*#\\h+");
        if (spaced ? !near.group(2).equals("SBATCH") : !isTypoOfSbatch(near.group(2))) {
            return Optional.empty();
        }
        return of(spaced ? Cause.SPACED : Cause.MISSPELT, line, 0, near.end());
    }

    /** "#xSBATCH" is no typo, but another way to turn a directive off. */
    private static boolean isTypoOfSbatch(String word) {
        return word.matches("(?i)[sb].*")
                && Spelling.nearest(word, List.of("sbatch")).isPresent();
    }

    /** Only if nothing but sbatch's options follow, which tells it from prose and from a command in a comment. */
    private static Optional<UnreadDirective> of(Cause cause, Line line, int from, int to) {
        List<JudgedOption> options = JudgedOption.line(line.text().substring(to));
        return !options.isEmpty() && options.stream().allMatch(JudgedOption::isKnown)
                ? Optional.of(new UnreadDirective(cause, line, line.span(from, to), options))
                : Optional.empty();
    }
}
