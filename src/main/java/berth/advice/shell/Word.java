package berth.advice.shell;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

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
        parts = joined(parts);
    }

    static Word computed(int start, String source) {
        return new Word(start, start + source.length(), List.of(new Computed(source)));
    }

    /** What the program gets, if that is certain. */
    public Optional<String> value() {
        return isCertain() ? Optional.of(prefix()) : Optional.empty();
    }

    public boolean is(String text) {
        return isCertain() && prefix().equals(text);
    }

    public boolean reads(String variable) {
        return parts.stream()
                .anyMatch(part -> part instanceof Variable read && read.name().equals(variable));
    }

    /** What it is certain to start with. */
    public String prefix() {
        return !parts.isEmpty() && parts.getFirst() instanceof Literal(String text) ? text : "";
    }

    /** What follows its last slash, or "" if that is unknown. So {@code $HOME/bin/python} is "python". */
    public String fileName() {
        String tail = !parts.isEmpty() && parts.getLast() instanceof Literal(String text) ? text : "";
        int slash = tail.lastIndexOf('/');
        return slash >= 0 || isCertain() ? tail.substring(slash + 1) : "";
    }

    /** Its text, with {@code $UNKNOWN} for each part that is not certain: what {@code bash -c} would read. */
    public String outline() {
        return parts.stream()
                .map(part -> part instanceof Literal(String text) ? text : "${UNKNOWN}")
                .collect(joining());
    }

    private boolean isCertain() {
        return parts.isEmpty() || (parts.size() == 1 && parts.getFirst() instanceof Literal);
    }

    /** Makes each run of literals into one, and drops those that are empty. */
    private static List<Part> joined(List<Part> parts) {
        var joined = new ArrayList<Part>();
        var run = new StringBuilder();
        for (Part part : parts) {
            if (part instanceof Literal(String text)) {
                run.append(text);
            } else {
                endRun(run, joined);
                joined.add(part);
            }
        }
        endRun(run, joined);
        return List.copyOf(joined);
    }

    private static void endRun(StringBuilder run, List<Part> parts) {
        if (!run.isEmpty()) {
            parts.add(new Literal(run.toString()));
            run.setLength(0);
        }
    }
}
