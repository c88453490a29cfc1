package berth.advice.why;

import static java.util.Objects.requireNonNull;

import berth.engine.Snapshot;
import berth.model.Job;
import berth.model.Node;
import berth.model.Quota;
import berth.model.Reason;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The running jobs that keep one job waiting. */
record Blockers(Snapshot snapshot, Job job) {
    /** When a running job will be gone at the latest; {@link Instant#MAX} if it has no limit. */
    static Instant end(Job running) {
        Job.Run run = requireNonNull(running.run());
        Instant limit = run.demand().timeLimit().after(run.started());
        return run.eviction() != null && run.eviction().isBefore(limit) ? run.eviction() : limit;
    }

    /** The jobs behind this reason for waiting, the first to end first. */
    List<Job> behind(Reason reason, Optional<Job.Run> foreseen) {
        return switch (reason) {
            case Reason.Shortage _, Reason.Behind _ -> onItsNodes(foreseen);
            case Reason.Capped capped -> countedBy(capped);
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

    /** Those that would do for it in any of its partitions, whatever their state. */
    List<String> usableNodes() {
        return job.demands().stream()
                .flatMap(demand -> demand.suitableNodes(snapshot.site()).stream())
                .map(Node::name)
                .distinct()
                .toList();
    }

    private List<Job> running(Predicate<Job> which) {
        return snapshot.jobs().stream()
                .filter(other -> other.state().holdsResources() && !HiddenLoad.includes(other) && which.test(other))
                .sorted(Comparator.comparing(Blockers::end).thenComparing(Job::id))
                .toList();
    }

    /** The running jobs that use up the limit. */
    List<Job> countedBy(Reason.Capped capped) {
        return running(other -> counts(other, capped));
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
}
