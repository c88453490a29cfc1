package berth.advice.why;

import static java.util.Objects.requireNonNull;

import berth.engine.Snapshot;
import berth.model.Demand;
import berth.model.Fuse;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobState;
import berth.model.Node;
import berth.model.Outage;
import berth.model.Queueing;
import berth.model.Quota;
import berth.model.Reason;
import berth.model.Refusal;
import berth.model.Reservation;
import berth.model.Site;
import berth.model.Text;
import berth.model.Upkeep;
import berth.schedule.Admission;
import berth.slurm.HostList;
import berth.slurm.JobText;
import berth.slurm.Times;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What is behind the scheduler's reason for keeping one job waiting. */
record Obstacles(Snapshot snapshot, Job job, ZoneId zone) {
    private static final int MOST_NAMED = 5;

    /** Those of its partition that would do for it, whatever their state. */
    static List<Node> nodesFor(Demand demand, Site site) {
        boolean needsGpus = demand.leastGpus() > 0 || demand.resources().shards() != null;
        List<String> required = demand.placement().required();
        return site.partition(demand.partition()).stream()
                .flatMap(partition -> site.nodesOf(partition).stream())
                .filter(node -> required.size() < demand.leastNodes() || required.contains(node.name()))
                .filter(node -> demand.placement().allows(node)
                        && (!needsGpus || node.devices().stream().anyMatch(device -> demand.accepts(node, device))))
                .toList();
    }

    /** When a running job will be gone at the latest; {@link Instant#MAX} if it has no limit. */
    static Instant end(Job running) {
        Job.Run run = requireNonNull(running.run());
        Instant limit = run.demand().timeLimit().after(run.started());
        return run.eviction() != null && run.eviction().isBefore(limit) ? run.eviction() : limit;
    }

    /** The running jobs that it waits for, the first to end first. */
    List<Job> holders(Reason reason, Optional<Job.Run> foreseen) {
        return switch (reason) {
            case Reason.Shortage _, Reason.Behind _ -> onItsNodes(foreseen);
            case Reason.Capped capped -> running(other -> counts(other, capped));
            case Reason.Throttled _ -> running(other -> other.family().equals(job.family()));
            case Reason.Dependent _ -> running(new Prerequisites(snapshot, job)::includes);
            case Reason.NoLongerFits _,
                    Reason.Held _,
                    Reason.NotBefore _,
                    Reason.PartitionDown _,
                    Reason.NodesDrained _,
                    Reason.DevicesOut _,
                    Reason.NodesReserved _,
                    Reason.AwaitsReservation _,
                    Reason.ReservationGone _ -> List.of();
            case Reason.Reported reported -> reported.isForNodes() ? onItsNodes(foreseen) : List.of();
        };
    }

    List<String> notes(Reason reason) {
        return switch (reason) {
            case Reason.Shortage _ -> Stream.concat(wholeNodes(), outOfReach()).toList();
            case Reason.Behind(JobId first) ->
                Stream.concat(ahead(first), outOfReach()).toList();
            case Reason.NoLongerFits _ -> refusal();
            case Reason.Held(Queueing.Hold hold) -> held(hold);
            case Reason.Dependent _ -> new Prerequisites(snapshot, job).notes();
            case Reason.Capped capped -> List.of(filling(capped));
            case Reason.NodesDrained(List<String> nodes) -> drains(nodes);
            case Reason.DevicesOut out -> out.isBrief() ? List.of() : outages(out);
            case Reason.NodesReserved(String name) -> reservation(name);
            case Reason.AwaitsReservation own -> reservation(own.reservation());
            case Reason.NotBefore _, Reason.Throttled _, Reason.PartitionDown _, Reason.ReservationGone _ -> List.of();
            case Reason.Reported reported ->
                reported.isForNodes() ? outOfReach().toList() : List.of();
        };
    }

    private List<String> held(Queueing.Hold hold) {
        String cause = switch (hold) {
            case BY_USER, NONE -> "--hold or `scontrol hold`";
            case BY_ADMINISTRATOR -> "an administrator's `scontrol hold` or Priority=0";
            case ON_REQUEUE -> "`scontrol requeuehold`";
            case AFTER_PROLOG -> "the failure of the site's prolog";
            case AFTER_FAILURES ->
                "its sweep's first %d tasks, which all failed within %d s".formatted(Fuse.TASKS, Fuse.SOON.toSeconds());
            case AFTER_RESTORE -> "`berth service restore` or `recover`";
        };
        Stream<String> more = switch (hold) {
            case AFTER_PROLOG -> outOfReach();
            case AFTER_RESTORE -> Stream.of("it may already have run, so look at its output before you release it");
            case NONE, BY_USER, BY_ADMINISTRATOR, ON_REQUEUE, AFTER_FAILURES -> Stream.empty();
        };
        return Stream.concat(Stream.of("that comes from " + cause + ", and lasts until it is released"), more)
                .toList();
    }

    /** Those that must go before it starts where it is foreseen to; failing that, all on the nodes that it could use. */
    private List<Job> onItsNodes(Optional<Job.Run> foreseen) {
        List<Job> inTheWay = foreseen.map(run ->
                        running(other -> isOn(other, Set.copyOf(run.allocation().nodes()))
                                && !end(other).isAfter(run.started())))
                .orElse(List.of());
        Set<String> all = Set.copyOf(usableNodes());
        return inTheWay.isEmpty() ? running(other -> isOn(other, all)) : inTheWay;
    }

    private static boolean isOn(Job running, Set<String> nodes) {
        return running.allocation().orElseThrow().nodes().stream().anyMatch(nodes::contains);
    }

    private List<String> usableNodes() {
        return job.demands().stream()
                .flatMap(demand -> nodesFor(demand, snapshot.site()).stream())
                .map(Node::name)
                .distinct()
                .toList();
    }

    private List<Job> running(Predicate<Job> which) {
        return snapshot.jobs().stream()
                .filter(other -> other.state().holdsResources() && !Unseen.includes(other) && which.test(other))
                .sorted(Comparator.comparing(Obstacles::end).thenComparing(Job::id))
                .toList();
    }

    private Stream<String> wholeNodes() {
        return job.demand().resources().exclusive()
                ? Stream.of("it takes whole nodes, so it waits until they are idle")
                : Stream.empty();
    }

    private Stream<String> ahead(JobId first) {
        return snapshot.jobs().stream()
                .filter(other -> other.id().equals(first)
                        && other.state() == JobState.PENDING
                        && !other.id().equals(job.id()))
                .map(other -> {
                    Demand demand = other.demand();
                    return "job %s of %s waits for %s%s, and a job goes first only if it does not delay that"
                            .formatted(
                                    JobText.id(other),
                                    other.origin().user().name(),
                                    demand.leastGpus() > 0 ? Text.count(demand.leastGpus(), "GPU") + " and " : "",
                                    Text.count(demand.leastCpus(), "CPU"));
                });
    }

    /** What looks idle, but is kept from it. */
    private Stream<String> outOfReach() {
        Upkeep upkeep = snapshot.upkeep();
        List<String> nodes = usableNodes();
        Set<String> names = Set.copyOf(nodes);
        Set<String> drained = upkeep.drains().stream().map(Upkeep.Drain::node).collect(Collectors.toSet());
        Instant until = job.demand().timeLimit().after(snapshot.taken());
        Stream<String> reserved = upkeep.reservations().stream()
                .filter(each -> job.demand().placement().reservation() == null
                        && each.overlaps(snapshot.taken(), until)
                        && each.nodes().stream().anyMatch(names::contains))
                .limit(MOST_NAMED)
                .map(this::describe);
        long out = upkeep.outages().stream()
                .filter(outage -> outage.cause() != Outage.Cause.UNCHECKED && names.contains(outage.node()))
                .map(outage -> List.of(outage.node(), outage.device()))
                .distinct()
                .count();
        return Stream.of(
                        drains(nodes.stream().filter(drained::contains).toList()).stream(),
                        reserved,
                        out == 0
                                ? Stream.<String>empty()
                                : Stream.of("out of service on those nodes: " + Text.count(out, "GPU")
                                        + "; `berth device` shows why"))
                .flatMap(notes -> notes);
    }

    private List<String> refusal() {
        try {
            var _ = Admission.of(job.request(), job.origin().user(), snapshot.site(), snapshot.upkeep());
            return List.of("the site has changed since it was submitted; submit it again to get today's defaults");
        } catch (Refusal refusal) {
            return List.of("today it would be refused: " + refusal.getMessage().replace("\n", "; "));
        }
    }

    private boolean counts(Job other, Reason.Capped capped) {
        String owner = other.origin().user().name();
        boolean inPool = capped.scope() != Quota.Scope.JOB_IN_QOS
                && (!capped.scope().isPerUser()
                        || owner.equals(job.origin().user().name()))
                && snapshot.site().capsOn(owner, other.demand()).stream()
                        .anyMatch(quota ->
                                quota.scope() == capped.scope() && quota.name().equals(capped.name()));
        return inPool && capped.heldIn(List.of(other.allocation().orElseThrow())) > 0;
    }

    private String filling(Reason.Capped capped) {
        long held = capped.heldIn(running(other -> counts(other, capped)).stream()
                .map(other -> other.allocation().orElseThrow())
                .toList());
        return held == 0
                ? "what it could get on the nodes that are free now is more than that"
                : "that limit already counts " + capped.measure().describe(held);
    }

    private List<String> drains(List<String> nodes) {
        var byCause = new LinkedHashMap<String, List<String>>();
        Set<String> names = Set.copyOf(nodes);
        snapshot.upkeep().drains().stream()
                .filter(drain -> names.contains(drain.node()))
                .forEach(drain -> byCause.computeIfAbsent(
                                (drain.down() ? "down" : "drained") + " (" + drain.reason() + ")",
                                _ -> new ArrayList<>())
                        .add(drain.node()));
        return byCause.entrySet().stream()
                .limit(MOST_NAMED)
                .map(each -> HostList.fold(HostList.sorted(each.getValue()))
                        + (each.getValue().size() == 1 ? " is " : " are ")
                        + each.getKey())
                .toList();
    }

    private List<String> outages(Reason.DevicesOut out) {
        return out.devices().stream()
                .limit(MOST_NAMED)
                .map(missing -> "GPU %d on %s is %s since %s: %s"
                        .formatted(
                                missing.index(),
                                missing.outage().node(),
                                missing.outage().cause().name().toLowerCase(Locale.ROOT),
                                Times.date(missing.outage().since(), zone),
                                missing.outage().reason()))
                .toList();
    }

    private List<String> reservation(String name) {
        return snapshot.upkeep().reservation(name).map(this::describe).stream().toList();
    }

    private String describe(Reservation reservation) {
        boolean open = reservation.admits(job.origin().user(), job.demand().account())
                && job.demand().placement().reservation() == null
                && !reservation.flags().contains("MAINT");
        return "the reservation %s has %s from %s to %s%s"
                .formatted(
                        reservation.name(),
                        HostList.fold(reservation.nodes()),
                        Times.date(reservation.start(), zone),
                        Times.date(reservation.end(), zone),
                        open ? "; you may use it with --reservation=" + Text.shellQuoted(reservation.name()) : "");
    }
}
