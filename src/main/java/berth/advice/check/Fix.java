package berth.advice.check;

import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A correction. It is shown as the lines that it leaves.
 *
 * @param edits no two overlap
 * @param safe whether {@code --fix} may make it: only where there is no doubt of what the author meant
 */
public record Fix(List<Edit> edits, boolean safe) {
    /** Changes nothing, so {@link #and} starts from it. */
    public static final Fix NONE = new Fix(List.of(), true);

    public record Edit(Place place, String replacement) {}

    /** An edit that is in the script. */
    public record Change(Span span, String replacement) {}

    public Fix {
        edits = List.copyOf(edits);
    }

    /** It is only offered, until {@link #asSafe} says otherwise. */
    public static Fix replace(Place place, String replacement) {
        return new Fix(List.of(new Edit(place, replacement)), false);
    }

    public static Fix insert(int offset, String text) {
        return replace(Span.at(offset), text);
    }

    public Fix and(Fix other) {
        return new Fix(Stream.concat(edits.stream(), other.edits.stream()).toList(), safe && other.safe);
    }

    public Fix safeIf(boolean certain) {
        return certain ? asSafe() : this;
    }

    /** What is outside the script stays the user's to change. */
    public Fix asSafe() {
        return new Fix(edits, edits.stream().allMatch(edit -> edit.place instanceof Span));
    }

    public Fix onlyOffered() {
        return new Fix(edits, false);
    }

    /** The edits that are in the script, in its order. Insertions at the same offset stay in the order given. */
    public List<Change> changes() {
        return edits.stream()
                .flatMap(edit -> edit.place instanceof Span span
                        ? Stream.of(new Change(span, edit.replacement))
                        : Stream.empty())
                .sorted(Comparator.<Change>comparingInt(change -> change.span.start())
                        .thenComparingInt(change -> change.span.end()))
                .toList();
    }

    public String appliedTo(String text) {
        var changed = new StringBuilder();
        int copied = 0;
        for (Change change : changes()) {
            changed.append(text, copied, change.span.start()).append(change.replacement);
            copied = change.span.end();
        }
        return changed.append(text, copied, text.length()).toString();
    }

    /** Whether the two cannot be made at once. */
    boolean collidesWith(Fix other) {
        return spans().anyMatch(mine ->
                other.spans().anyMatch(theirs -> mine.overlaps(theirs) || mine.start() == theirs.start()));
    }

    Fix moved(UnaryOperator<Place> move) {
        return new Fix(
                edits.stream()
                        .map(edit -> new Edit(move.apply(edit.place), edit.replacement))
                        .toList(),
                safe);
    }

    private Stream<Span> spans() {
        return edits.stream().map(Edit::place).filter(Span.class::isInstance).map(Span.class::cast);
    }
}
