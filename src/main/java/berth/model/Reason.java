package berth.model;

import java.time.Instant;
import java.util.List;

/** Why a job waits. */
public sealed interface Reason {
    /** It is first in line, and running jobs hold what it needs. */
    record Shortage(List<Lack> lacks) implements Reason {
        public Shortage {
            lacks = List.copyOf(lacks);
        }
    }

    /** An earlier job waits for the same nodes, and this one cannot start without delaying it. */
    record Behind(JobId job) implements Reason {}

    /** It fitted when it was accepted, but the site has since lost a device, a node, its partition or its QOS. */
    record NoLongerFits() implements Reason {}

    record Held(Queueing.Hold hold) implements Reason {}

    record NotBefore(Instant begin) implements Reason {}

    record Dependent(Dependencies dependencies) implements Reason {}

    /** This many of its array's tasks run already. */
    record Throttled(int most) implements Reason {}

    /** With it, the running jobs of its QOS, user or account would hold more than they may. */
    record Capped(Quota.Scope scope, String name, Cap.Measure measure, long most) implements Reason {
        /** A shard keeps its whole GPU from others' whole-GPU jobs, so against a user or an account that GPU counts, once. */
        public long heldIn(List<Allocation> allocations) {
            long shared = measure == Cap.Measure.GPUS && scope.isAssociation()
                    ? allocations.stream()
                            .flatMap(Allocation::sharedGpus)
                            .distinct()
                            .count()
                    : 0;
            return shared + allocations.stream().mapToLong(measure::of).sum();
        }
    }

    record PartitionDown(String partition) implements Reason {}

    /** It cannot do without some of these nodes, which are drained or down. */
    record NodesDrained(List<String> nodes) implements Reason {}

    /** It cannot do without some of these devices, which are out of service. */
    record DevicesOut(List<Missing> devices) implements Reason {
        public record Missing(int index, Outage outage) {}

        /** Whether it only waits for the devices' next reading. */
        public boolean isBrief() {
            return devices.stream().anyMatch(missing -> missing.outage.isBrief());
        }
    }

    /** It would run into a reservation that it does not belong to. */
    record NodesReserved(String reservation) implements Reason {}

    /** Its own reservation has not begun. */
    record AwaitsReservation(String reservation, Instant start) implements Reason {}

    /** Its own reservation has ended. */
    record ReservationGone(String reservation) implements Reason {}

    /** A real Slurm's reason, in its own word. */
    record Reported(String word) implements Reason {
        private static final List<String> FOR_NODES = List.of(
                "PENDING", "Priority", "Resources", "ReqNodeNotAvail", "Nodes required", "Constraints", "SchedDefer");

        /** Whether all that the job lacks is nodes, or its turn, so that berth's scheduler can foresee its start. */
        public boolean isForNodes() {
            return FOR_NODES.stream().anyMatch(word::startsWith);
        }
    }

    /** For example "2 GPUs" wanted and "1" free. */
    record Lack(String wanted, String free) {}
}
