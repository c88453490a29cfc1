package berth.advice.shell;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One word as written, which the shell may yet make into several, or none. */
public record Word(int start, int end, List<Part> parts) {
    /** A stretch of a word, without its quotes. */
    public sealed interface Part {}

    /** Plain text, or a variable whose value is certain. */
    public record Literal(String text) implements Part {}

    /** {@code $NAME} or <code>${NAME}</code>. Unless it is quoted, the shell splits it and expands its patterns. */
    public record Variable(String name, boolean quoted) implements Part {}

    /** Any other expansion, as written: a substitution, arithmetic, a default, a pattern or {@code ~}. */
    public record Computed(String source) implements Part {}

    public Word {
        parts = List.copyOf(parts);
    }

    /** What the program gets, if that is certain. */
    public Optional<String> value() {
        return parts.stream().allMatch(Literal.class::isInstance) ? Optional.of(prefix()) : Optional.empty();
    }

    public boolean is(String text) {
        return value().filter(text::equals).isPresent();
    }

    /** What it is certain to start with. */
    public String prefix() {
        return literals(parts).collect(joining());
    }

    /** What follows its last slash, or "" if that is unknown. So {@code $HOME/bin/python} is "python". */
    public String fileName() {
        String tail = String.join("", literals(parts.reversed()).toList().reversed());
        int slash = tail.lastIndexOf('/');
        return slash >= 0 || value().isPresent() ? tail.substring(slash + 1) : "";
    }

    private static Stream<String> literals(List<Part> parts) {
        return parts.stream().takeWhile(Literal.class::isInstance).map(part -> ((Literal) part).text());
    }
}
