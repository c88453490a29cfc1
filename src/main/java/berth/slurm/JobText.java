package berth.slurm;

import static java.util.Objects.requireNonNullElse;

import berth.model.ArrayPart;
import berth.model.Dependencies;
import berth.model.Job;
import berth.model.JobState;
import berth.model.Memory;
import berth.model.Outcome;
import berth.model.Partition;
import berth.model.Queueing;
import berth.model.Reason;
import berth.model.Resources;
import berth.model.Site;
import berth.model.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A job's facts in Slurm's words, wherever more than one command shows them. */
public final class JobText {

    private JobText() {}

    public static String code(JobState state) {
        return switch (state) {
            case PENDING -> "PD";
            case RUNNING -> "R";
            case COMPLETING -> "CG";
            case COMPLETED -> "CD";
            case FAILED -> "F";
            case CANCELLED -> "CA";
            case TIMEOUT -> "TO";
            case NODE_FAIL -> "NF";
            case PREEMPTED -> "PR";
            case DEADLINE -> "DL";
            case OUT_OF_MEMORY -> "OOM";
            case REQUEUED -> "RQ";
        };
    }

    /** Reads a state's name or code, in any case. */
    public static Optional<JobState> state(String text) {
        return Stream.of(JobState.values())
                .filter(state -> text.equalsIgnoreCase(state.name()) || text.equalsIgnoreCase(code(state)))
                .findFirst();
    }

    public static String reason(Job job, Optional<Reason> waiting) {
        if (waiting.isPresent()) {
            return reason(waiting.get());
        }
        return switch (job.state()) {
            case FAILED -> job.outcome().orElseThrow().exitCode() == 0 ? "JobLaunchFailure" : "NonZeroExitCode";
            case TIMEOUT -> "TimeLimit";
            case NODE_FAIL -> "NodeDown";
            case DEADLINE -> "DeadLine";
            case OUT_OF_MEMORY -> "OutOfMemory";
            case RUNNING -> job.awaitsProlog() ? "Prolog" : "None";
            case PENDING, COMPLETING, COMPLETED, CANCELLED, PREEMPTED, REQUEUED -> "None";
        };
    }

    public static String reason(Reason reason) {
        return switch (reason) {
            case Reason.Shortage _ -> "Resources";
            case Reason.Behind _ -> "Priority";
            case Reason.NoLongerFits _ -> "ReqNodeNotAvail";
            case Reason.Held(Queueing.Hold hold) ->
                switch (hold) {
                    case BY_ADMINISTRATOR -> "JobHeldAdmin";
                    case ON_REQUEUE -> "job requeued in held state";
                    case AFTER_PROLOG -> "launch failed requeued held";
                    case BY_USER, AFTER_FAILURES, AFTER_RESTORE, NONE -> "JobHeldUser";
                };
            case Reason.NotBefore _ -> "BeginTime";
            case Reason.Dependent(Dependencies dependencies) ->
                dependencies.canNeverBeMet() ? "DependencyNeverSatisfied" : "Dependency";
            case Reason.Throttled _ -> "JobArrayTaskLimit";
            case Reason.Capped capped -> LimitNames.of(capped);
            case Reason.PartitionDown _ -> "PartitionDown";
            case Reason.NodesDrained(List<String> nodes) -> "ReqNodeNotAvail, UnavailableNodes:" + HostList.fold(nodes);
            case Reason.DevicesOut out -> out.isBrief() ? "Resources" : "ReqNodeNotAvail, GPUs out of service";
            case Reason.NodesReserved _ -> "ReqNodeNotAvail, May be reserved for other job";
            case Reason.AwaitsReservation _ -> "Reservation";
            case Reason.ReservationGone _ -> "ReservationDeleted";
            case Reason.Reported(String word) -> word;
        };
    }

    /** "12", "12_3", or for tasks that wait together "12_[3-9%2]". */
    public static String id(Job job) {
        ArrayPart array = job.array();
        if (array == null) {
            return job.id().toString();
        }
        return array.id()
                + (array.single()
                        ? "_" + array.indices()
                        : "_[" + array.indices() + (array.throttle() > 0 ? "%" + array.throttle() : "") + "]");
    }

    /** "CODE:SIGNAL". Slurm reports a failure to open a job's files as signal 53, and a want of memory as 125. */
    public static String exitCode(JobState state, Optional<Outcome> outcome) {
        if (state == JobState.OUT_OF_MEMORY) {
            return "0:125";
        }
        return outcome.map(
                        end -> end.cause() == Outcome.Cause.NOT_LAUNCHED ? "0:53" : end.exitCode() + ":" + end.signal())
                .orElse("0:0");
    }

    /** As wait(2) gives it. */
    public static int waitStatus(Outcome end) {
        return end.exitCode() << 8 | end.signal();
    }

    /** How its sruns ended. The worst gives Slurm's "derived" exit code. */
    public static Stream<Outcome> stepOutcomes(Job job) {
        return job.steps().stream().filter(Step::isNumbered).flatMap(step -> Stream.ofNullable(step.outcome()));
    }

    public static String nodeList(Job job) {
        return job.allocation()
                .map(allocation -> HostList.fold(allocation.nodes()))
                .orElse("");
    }

    /** These two give what the job has, or else the least that it will get. */
    public static int nodeCount(Job job) {
        return job.allocation().map(held -> held.shares().size()).orElseGet(job.demand()::leastNodes);
    }

    public static long cpuCount(Job job) {
        return job.allocation().map(held -> (long) held.cpuCount()).orElseGet(job.demand()::leastCpus);
    }

    /** What was asked for each node, or for each CPU. */
    public static Memory minMemory(Job job) {
        Resources resources = job.demand().resources();
        return resources.memoryPerNode() != null
                ? resources.memoryPerNode()
                : requireNonNullElse(resources.memoryPerCpu(), Memory.NONE);
    }

    /** When it ended, or else when its time runs out. */
    public static Optional<Instant> end(Job job) {
        return Optional.ofNullable(job.ended())
                .or(() -> start(job)
                        .flatMap(start -> job.demand().timeLimit().duration().map(start::plus)));
    }

    /** A job that was cancelled while it waited starts as it ends. */
    public static Optional<Instant> start(Job job) {
        return Optional.ofNullable(job.run() == null ? job.ended() : job.run().started());
    }

    /** When it was chosen for preemption, which is its partition's grace before it must be gone. */
    public static Optional<Instant> preempted(Job job, Site site) {
        return Optional.ofNullable(job.run())
                .map(Job.Run::eviction)
                .map(eviction -> eviction.minus(site.partition(job.demand().partition())
                        .map(Partition::grace)
                        .orElse(Duration.ZERO)));
    }
}
