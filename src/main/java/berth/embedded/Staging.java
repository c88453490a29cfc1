package berth.embedded;

import berth.embedded.store.JobTable;
import berth.embedded.store.Store;
import berth.model.Allocation;
import berth.model.Backdrop;
import berth.model.Demand;
import berth.model.Gpus;
import berth.model.Job;
import berth.model.JobId;
import berth.model.Node;
import berth.model.Origin;
import berth.model.Placement;
import berth.model.Request;
import berth.model.Reservation;
import berth.model.Resources;
import berth.model.Share;
import berth.model.TimeLimit;
import berth.model.Upkeep;
import berth.schedule.Controller;
import berth.schedule.step.StepPlacer;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Sets a site's {@link Backdrop} in its queue, and remembers that it has.
 *
 * <p>A drain is set once, so that what the user makes of it lasts. Jobs and reservations run out, so they are set anew,
 * but only on an empty queue, and only once the last ones have had their full time or the file asks for others.
 */
public record Staging(Store store, JobTable table, Controller controller, String host) {
    private static final String JOB_NAME = "simulated";
    private static final String COMMENT = "a simulated background job, which runs no process";

    /** What has been set, and when its jobs and reservations began. */
    public record Staged(Backdrop backdrop, Instant since) {}

    void stage(Instant now) {
        Staged before = store.single(Staged.class).orElse(new Staged(Backdrop.NONE, Instant.EPOCH));
        Backdrop last = before.backdrop;
        Backdrop wanted = controller.site().backdrop();
        if (last.equals(Backdrop.NONE) && wanted.equals(Backdrop.NONE)) {
            return;
        }
        drain(last, wanted, now);
        boolean isDue = !now.isBefore(before.since.plus(last.length()))
                || !wanted.loads().equals(last.loads())
                || !wanted.reservations().equals(last.reservations());
        if (isDue && controller.size() == 0) {
            // Ends the reservations that ran out while no service ran.
            controller.advance(now);
            occupy(wanted, now);
            reserve(wanted, now);
            store.saveSingle(new Staged(wanted, now));
        } else {
            store.saveSingle(
                    new Staged(new Backdrop(last.loads(), wanted.drains(), last.reservations()), before.since));
        }
    }

    /** Follows the changes to the file, except on nodes that the user has drained. */
    private void drain(Backdrop last, Backdrop wanted, Instant now) {
        Set<Upkeep.Drain> were = drains(last, now);
        Set<Upkeep.Drain> are = drains(wanted, now);
        Set<String> usersOwn = controller.upkeep().drains().stream()
                .filter(drain -> !drain.by().equals(Backdrop.USER))
                .map(Upkeep.Drain::node)
                .collect(Collectors.toSet());
        BiFunction<Set<Upkeep.Drain>, Set<Upkeep.Drain>, Stream<Upkeep.Drain>> onlyIn = (some, others) ->
                some.stream().filter(drain -> !others.contains(drain) && !usersOwn.contains(drain.node()));
        controller.setUpkeep(
                controller
                        .upkeep()
                        .resumed(onlyIn.apply(were, are).map(Upkeep.Drain::node).toList())
                        .drained(onlyIn.apply(are, were).toList()),
                now);
    }

    private static Set<Upkeep.Drain> drains(Backdrop backdrop, Instant now) {
        var drains = new LinkedHashSet<Upkeep.Drain>();
        backdrop.drains()
                .forEach(table -> table.nodes()
                        .forEach(node -> drains.add(new Upkeep.Drain(
                                node, table.down(), table.silent(), table.reason(), Backdrop.USER, now))));
        return drains;
    }

    /** One gives way to a reservation that is there, if that has its name or would share a node with it. */
    private void reserve(Backdrop backdrop, Instant now) {
        Upkeep present = controller.upkeep();
        Set<String> reserved = reservedUntil(now.plus(backdrop.length()), now);
        Upkeep upkeep = present;
        for (Backdrop.Reserved each : backdrop.reservations()) {
            if (present.reservation(each.name()).isEmpty()
                    && each.nodes().stream().noneMatch(reserved::contains)) {
                upkeep = upkeep.reserved(new Reservation(
                        each.name(), now, each.time().after(now), each.nodes(), null, List.of(), List.of(), List.of()));
            }
        }
        controller.setUpkeep(upkeep, now);
    }

    /** Leaves out the nodes that are down, or that the user has drained or reserved. */
    private void occupy(Backdrop backdrop, Instant now) {
        var usable = new HashMap<String, Node>();
        controller.site().nodes().forEach(node -> usable.put(node.name(), node));
        reservedUntil(now.plus(backdrop.length()), now).forEach(usable::remove);
        controller.upkeep().drains().stream()
                .filter(drain -> drain.down() || !drain.by().equals(Backdrop.USER))
                .forEach(drain -> usable.remove(drain.node()));
        for (Backdrop.Load load : backdrop.loads()) {
            for (int job = 0; job < load.jobCount(); job++) {
                List<Share> shares = load.nodesOf(job).stream()
                        .flatMap(name -> Stream.ofNullable(usable.get(name)))
                        .map(load::shareOf)
                        .toList();
                if (!shares.isEmpty()) {
                    controller.put(running(load.partition(), new Allocation(shares), load.timeOf(job), now), now);
                }
            }
        }
    }

    private Set<String> reservedUntil(Instant end, Instant now) {
        return controller.upkeep().reservations().stream()
                .filter(reservation -> reservation.overlaps(now, end))
                .flatMap(reservation -> reservation.nodes().stream())
                .collect(Collectors.toSet());
    }

    /** It is like a job of {@code salloc --no-shell}: it has no task, no output, and is never requeued. */
    private Job running(String partition, Allocation held, TimeLimit time, Instant now) {
        Share first = held.first();
        int nodes = held.shares().size();
        Resources resources = Resources.UNSAID
                .with()
                .nodes(new Resources.NodeCount(nodes, nodes))
                .cpusPerTask(first.cpus().size())
                .memoryPerNode(first.memory())
                .gpusPerNode(
                        first.devices().isEmpty()
                                ? null
                                : new Gpus(first.devices().size(), null))
                .byGres(!first.devices().isEmpty())
                .build();
        Request request = Request.of(Request.Kind.SALLOC, JOB_NAME, "/")
                .with()
                .comment(COMMENT)
                .partitions(List.of(partition))
                .timeLimit(time)
                .resources(resources)
                .requeue(false)
                .build();
        String qos = controller.site().policy().qos().getFirst().name();
        var demand = new Demand(partition, null, qos, time, resources, Placement.ANYWHERE);
        JobId id = table.nextId();
        Job job = Job.submitted(
                id, new Origin("background-" + id, Backdrop.USER, host, "/", 0), request, List.of(demand), now);
        var run = new Job.Run(demand, held, now, "");
        return job.started(run, StepPlacer.main(controller.site(), job, run));
    }
}
