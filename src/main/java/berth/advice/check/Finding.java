package berth.advice.check;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One mistake. Its texts start in lower case, have no full stop, and may hold the user's words as they are.
 *
 * @param message what is wrong
 * @param label a few words beside the marks, or empty
 * @param notes what is true here
 * @param help what to do, or empty
 */
@RecordBuilder
public record Finding(
        String code,
        Severity severity,
        Place place,
        String message,
        String label,
        List<String> notes,
        String help,
        @Nullable Fix fix)
        implements FindingBuilder.With {
    public Finding {
        notes = List.copyOf(notes);
    }

    public Finding note(String note) {
        return withNotes(Stream.concat(notes.stream(), Stream.of(note)).toList());
    }

    public Finding help(String advice, Fix correction) {
        return withHelp(advice).withFix(correction);
    }

    public boolean isError() {
        return severity == Severity.ERROR;
    }

    /** A warning, unless the mistake is sure to do harm. */
    public Finding errorIf(boolean harmful) {
        return withSeverity(harmful ? Severity.ERROR : Severity.WARNING);
    }

    /** For a text in which everything stands elsewhere. */
    Finding moved(UnaryOperator<Span> move) {
        UnaryOperator<Place> moved = old -> old instanceof Span span ? move.apply(span) : old;
        return withPlace(moved.apply(place))
                .withFix(
                        fix == null
                                ? null
                                : new Fix(
                                        fix.edits().stream()
                                                .map(edit ->
                                                        new Fix.Edit(moved.apply(edit.place()), edit.replacement()))
                                                .toList(),
                                        fix.safe()));
    }
}
