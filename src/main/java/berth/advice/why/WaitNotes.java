package berth.advice.why;

import berth.engine.Snapshot;
import berth.model.Demand;
import berth.model.Fuse;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobState;
import berth.model.Outage;
import berth.model.Queueing;
import berth.model.Reason;
import berth.model.Refusal;
import berth.model.Reservation;
import berth.model.Text;
import berth.model.Upkeep;
import berth.schedule.Admission;
import berth.slurm.HostList;
import berth.slurm.JobText;
import berth.slurm.Times;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What more there is to say of the scheduler's reason for keeping one job waiting. */
record WaitNotes(Snapshot snapshot, Job job, ZoneId zone) {
    private static final int MOST_NAMED = 5;

    List<String> on(Reason reason) {
        return switch (reason) {
            case Reason.Shortage _ -> Stream.concat(wholeNodes(), outOfReach()).toList();
            case Reason.Behind(JobId first) ->
                Stream.concat(ahead(first), outOfReach()).toList();
            case Reason.NoLongerFits _ -> refusal();
            case Reason.Held(Queueing.Hold hold) -> held(hold);
            case Reason.Dependent _ -> new Prerequisites(snapshot, job).notes();
            case Reason.Capped capped -> List.of(alreadyCounted(capped));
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
        List<String> nodes = new Blockers(snapshot, job).usableNodes();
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

    private String alreadyCounted(Reason.Capped capped) {
        long held = capped.heldIn(new Blockers(snapshot, job)
                .countedBy(capped).stream()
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
                                Text.word(missing.outage().cause()),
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
