package berth.model;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What keeps the site's nodes and devices from new jobs. It outlasts a restart and a new site file. */
@RecordBuilder
public record Upkeep(List<Drain> drains, List<Reservation> reservations, List<Outage> outages)
        implements UpkeepBuilder.With {
    public static final Upkeep NONE = new Upkeep(List.of(), List.of(), List.of());

    /**
     * A node that takes no new job. One that is down has also lost those that it had.
     *
     * @param silent whether it is shown as not responding, which only a site file can ask for
     */
    public record Drain(String node, boolean down, boolean silent, String reason, User by, Instant since) {
        public Drain(String node, boolean down, String reason, User by, Instant since) {
            this(node, down, false, reason, by, since);
        }
    }

    public Upkeep {
        drains = List.copyOf(drains);
        reservations = List.copyOf(reservations);
        outages = List.copyOf(outages);
    }

    public Optional<Drain> drain(String node) {
        return drains.stream().filter(drain -> drain.node.equals(node)).findFirst();
    }

    public Optional<Reservation> reservation(String name) {
        return reservations.stream().filter(each -> each.name().equals(name)).findFirst();
    }

    /** Without those that end with the next reading. */
    public List<Outage> lastingOutages() {
        return outages.stream().filter(outage -> !outage.isBrief()).toList();
    }

    /** Replaces any earlier drains of those nodes. */
    public Upkeep drained(List<Drain> more) {
        Upkeep others = resumed(more.stream().map(Drain::node).toList());
        return withDrains(Stream.concat(others.drains.stream(), more.stream()).toList());
    }

    public Upkeep resumed(Collection<String> nodes) {
        Set<String> names = Set.copyOf(nodes);
        return withDrains(
                drains.stream().filter(drain -> !names.contains(drain.node)).toList());
    }

    /** Replaces any earlier reservation of that name. */
    public Upkeep reserved(Reservation reservation) {
        List<Reservation> others = unreserved(each -> each.name().equals(reservation.name())).reservations;
        return withReservations(
                Stream.concat(others.stream(), Stream.of(reservation)).toList());
    }

    public Upkeep unreserved(Predicate<Reservation> which) {
        return withReservations(reservations.stream().filter(which.negate()).toList());
    }
}
