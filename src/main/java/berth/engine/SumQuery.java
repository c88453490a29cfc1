package berth.engine;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Asks what was used in a period.
 *
 * @param by what sets one row of the answer apart from another, in the order of sorting; none for a single row
 * @param user null for everyone
 * @param until null for now
 * @param zone the id of the time zone in which days begin
 */
public record SumQuery(
        List<By> by,
        @Nullable String user,
        Instant since,
        @Nullable Instant until,
        String zone) {
    public enum By {
        USER,
        ACCOUNT,
        DAY
    }

    public SumQuery {
        by = by.stream().distinct().toList();
        requireNonNull(since);
        var _ = ZoneId.of(zone);
    }
}
