package berth.model;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What {@code scontrol} has done to the site's nodes. It outlasts a restart and a new site file. */
public record Upkeep(List<Drain> drains, List<Reservation> reservations) {
    public static final Upkeep NONE = new Upkeep(List.of(), List.of());

    /** A node that takes no new job. One that is down has also lost those that it had. */
    public record Drain(String node, boolean down, String reason, User by, Instant since) {}

    public Upkeep {
        drains = List.copyOf(drains);
        reservations = List.copyOf(reservations);
    }

    public Optional<Drain> drain(String node) {
        return drains.stream().filter(drain -> drain.node.equals(node)).findFirst();
    }

    public Optional<Reservation> reservation(String name) {
        return reservations.stream().filter(each -> each.name().equals(name)).findFirst();
    }

    /** Replaces any earlier drains of those nodes. */
    public Upkeep drained(List<Drain> more) {
        Upkeep others = resumed(more.stream().map(Drain::node).toList());
        return new Upkeep(Stream.concat(others.drains.stream(), more.stream()).toList(), reservations);
    }

    public Upkeep resumed(Collection<String> nodes) {
        Set<String> names = Set.copyOf(nodes);
        return new Upkeep(
                drains.stream().filter(drain -> !names.contains(drain.node)).toList(), reservations);
    }

    /** Replaces any earlier reservation of that name. */
    public Upkeep reserved(Reservation reservation) {
        List<Reservation> others = unreserved(each -> each.name().equals(reservation.name())).reservations;
        return new Upkeep(
                drains, Stream.concat(others.stream(), Stream.of(reservation)).toList());
    }

    public Upkeep unreserved(Predicate<Reservation> which) {
        return new Upkeep(drains, reservations.stream().filter(which.negate()).toList());
    }
}
