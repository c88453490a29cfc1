package berth.schedule;

import berth.model.Demand;
import berth.model.Job;
import berth.model.Node;
import berth.model.Reason;
import berth.model.Reservation;
import berth.model.TimeLimit;
import berth.model.Upkeep;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that a job may start on now, however busy they are.
 *
 * @param demand with its time limit cut to end by its deadline and within its reservation
 * @param drained those that it could use but for a drain
 * @param reserved those that it could use but for other people's reservations
 */
record Candidates(
        Demand demand, List<Node> nodes, List<Node> drained, Map<String, Reservation> reserved, List<Node> all) {
    static Candidates of(Job job, Demand asked, List<Node> partition, Upkeep upkeep, Instant now) {
        Optional<Reservation> own =
                Optional.ofNullable(asked.placement().reservation()).flatMap(upkeep::reservation);
        Demand demand = endingBy(
                own.map(Reservation::end).orElse(null),
                endingBy(job.request().queueing().deadline(), asked, now),
                now);
        Set<String> ownNodes = Set.copyOf(own.map(Reservation::nodes).orElse(List.of()));
        var reserved = new HashMap<String, Reservation>();
        for (Reservation other : upkeep.reservations()) {
            if (own.isEmpty() && other.overlaps(now, demand.timeLimit().after(now))) {
                other.nodes().forEach(node -> reserved.putIfAbsent(node, other));
            }
        }
        Set<String> drains = upkeep.drains().stream().map(Upkeep.Drain::node).collect(Collectors.toSet());
        var all = new ArrayList<Node>();
        var usable = new ArrayList<Node>();
        var drained = new ArrayList<Node>();
        for (Node node : partition) {
            if (demand.placement().allows(node) && (own.isEmpty() || ownNodes.contains(node.name()))) {
                all.add(node);
                if (drains.contains(node.name())) {
                    drained.add(node);
                } else if (!reserved.containsKey(node.name())) {
                    usable.add(node);
                }
            }
        }
        return new Candidates(demand, usable, drained, reserved, all);
    }

    /** Why the job would not fit on them even if they were idle. */
    Optional<Reason> whyTooFew() {
        if (fits(nodes)) {
            return Optional.empty();
        }
        if (!fits(all)) {
            return Optional.of(new Reason.NoLongerFits());
        }
        List<Node> working =
                all.stream().filter(node -> !drained.contains(node)).toList();
        if (!fits(working)) {
            return Optional.of(
                    new Reason.NodesDrained(drained.stream().map(Node::name).toList()));
        }
        return working.stream()
                .flatMap(node -> Stream.ofNullable(reserved.get(node.name())))
                .findFirst()
                .map(reservation -> new Reason.NodesReserved(reservation.name()));
    }

    private boolean fits(List<Node> some) {
        return Placer.placeWhenIdle(demand, some).isPresent();
    }

    private static Demand endingBy(@Nullable Instant end, Demand demand, Instant now) {
        return end == null
                ? demand
                : demand.withTimeLimit(demand.timeLimit()
                        .atMost(new TimeLimit(
                                Math.max(1, Duration.between(now, end).toMinutes()))));
    }
}
