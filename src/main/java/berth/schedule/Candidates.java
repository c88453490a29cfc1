package berth.schedule;

import berth.model.Demand;
import berth.model.Device;
import berth.model.Job;
import berth.model.Node;
import berth.model.Outage;
import berth.model.Reason;
import berth.model.Reservation;
import berth.model.TimeLimit;
import berth.model.Upkeep;
import berth.schedule.place.Placer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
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
 * @param nodes without their devices that are out of service
 * @param all those that would do for it, whatever their state
 * @param reserved by node, the reservations of others that it would run into
 */
record Candidates(Demand demand, List<Node> nodes, List<Node> all, Map<String, Reservation> reserved, Upkeep upkeep) {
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
        Set<String> drains = drains(upkeep);
        Map<String, List<Outage>> outages = upkeep.outages().stream().collect(Collectors.groupingBy(Outage::node));
        var all = new ArrayList<Node>();
        var usable = new ArrayList<Node>();
        for (Node node : partition) {
            if (demand.placement().allows(node) && (own.isEmpty() || ownNodes.contains(node.name()))) {
                all.add(node);
                if (!drains.contains(node.name()) && !reserved.containsKey(node.name())) {
                    inService(node, outages.getOrDefault(node.name(), List.of()), demand)
                            .ifPresent(usable::add);
                }
            }
        }
        return new Candidates(demand, usable, all, reserved, upkeep);
    }

    /** Why the job would not fit on them even if they were idle. */
    Optional<Reason> whyTooFew() {
        if (fits(nodes)) {
            return Optional.empty();
        }
        if (!fits(all)) {
            return Optional.of(new Reason.NoLongerFits());
        }
        Set<String> drains = drains(upkeep);
        List<Node> working =
                all.stream().filter(node -> !drains.contains(node.name())).toList();
        if (!fits(working)) {
            return Optional.of(new Reason.NodesDrained(
                    all.stream().map(Node::name).filter(drains::contains).toList()));
        }
        List<Node> open = working.stream()
                .filter(node -> !reserved.containsKey(node.name()))
                .toList();
        if (fits(open)) {
            return Optional.of(devicesOut(open));
        }
        return working.stream()
                .flatMap(node -> Stream.ofNullable(reserved.get(node.name())))
                .findFirst()
                .map(reservation -> new Reason.NodesReserved(reservation.name()));
    }

    private Reason devicesOut(List<Node> open) {
        Map<String, Node> byName = open.stream().collect(Collectors.toMap(Node::name, node -> node));
        var missing = new LinkedHashMap<Device, Reason.DevicesOut.Missing>();
        for (Outage outage : upkeep.outages().stream()
                .sorted(Comparator.comparing(Outage::cause))
                .toList()) {
            Node node = byName.get(outage.node());
            if (node != null) {
                node.devices().stream()
                        .filter(device -> device.id().equals(outage.device())
                                && (demand.resources().exclusive() || demand.accepts(node, device)))
                        .forEach(device ->
                                missing.putIfAbsent(device, new Reason.DevicesOut.Missing(device.index(), outage)));
            }
        }
        return new Reason.DevicesOut(List.copyOf(missing.values()));
    }

    /** A job that takes whole nodes would be left for good without a device that is only being checked, so it waits. */
    private static Optional<Node> inService(Node node, List<Outage> outages, Demand demand) {
        if (outages.isEmpty()) {
            return Optional.of(node);
        }
        if (demand.resources().exclusive() && outages.stream().anyMatch(Outage::isBrief)) {
            return Optional.empty();
        }
        return Optional.of(node.without(outages.stream().map(Outage::device).collect(Collectors.toSet())));
    }

    private static Set<String> drains(Upkeep upkeep) {
        return upkeep.drains().stream().map(Upkeep.Drain::node).collect(Collectors.toSet());
    }

    private boolean fits(List<Node> some) {
        return Placer.fitsWhenIdle(demand, some);
    }

    private static Demand endingBy(@Nullable Instant end, Demand demand, Instant now) {
        return end == null
                ? demand
                : demand.withTimeLimit(demand.timeLimit()
                        .atMost(new TimeLimit(
                                Math.max(1, Duration.between(now, end).toMinutes()))));
    }
}
