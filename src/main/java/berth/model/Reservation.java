package berth.model;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whole nodes, kept for a time for the jobs that name it.
 *
 * @param users those who may name it; empty if the accounts alone decide
 * @param accounts likewise
 * @param flags in Slurm's words, such as MAINT; only for showing
 */
@RecordBuilder
public record Reservation(
        String name,
        Instant start,
        Instant end,
        List<String> nodes,
        @Nullable String partition,
        List<String> users,
        List<String> accounts,
        List<String> flags)
        implements ReservationBuilder.With {
    public Reservation {
        nodes = List.copyOf(nodes);
        users = List.copyOf(users);
        accounts = List.copyOf(accounts);
        flags = List.copyOf(flags);
    }

    public boolean admits(User user, @Nullable String account) {
        return (users.isEmpty() || users.contains(user.name()))
                && (accounts.isEmpty() || (account != null && accounts.contains(account)));
    }

    public boolean isActive(Instant now) {
        return !now.isBefore(start) && now.isBefore(end);
    }

    public boolean overlaps(Instant from, Instant until) {
        return from.isBefore(end) && until.isAfter(start);
    }
}
