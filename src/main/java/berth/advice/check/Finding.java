package berth.advice.check;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Optional;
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

    /** For advice that cannot always be made into a correction. */
    public Finding help(String advice, Optional<Fix> correction) {
        return withHelp(advice).withFix(correction.orElse(null));
    }

    public boolean isError() {
        return severity == Severity.ERROR;
    }

    public Finding asWarning() {
        return withSeverity(Severity.WARNING);
    }

    /** A warning, unless the mistake is sure to do harm. */
    public Finding errorIf(boolean harmful) {
        return withSeverity(harmful ? Severity.ERROR : Severity.WARNING);
    }

    /** The same finding for another text, in which its spans have other offsets. */
    Finding moved(UnaryOperator<Span> move) {
        UnaryOperator<Place> moved = old -> old instanceof Span span ? move.apply(span) : old;
        return withPlace(moved.apply(place)).withFix(fix == null ? null : fix.moved(moved));
    }
}
