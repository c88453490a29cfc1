package berth.slurm;

import static java.util.Objects.requireNonNull;

import berth.model.Allocation;
import berth.model.Gpus;
import berth.model.Job;
import berth.model.JobState;
import berth.model.Memory;
import berth.model.Outcome;
import berth.model.Reason;
import berth.model.Resources;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/** A job's facts in Slurm's words, wherever more than one command shows them. */
public final class JobText {
    public static final String QOS = "normal";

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
            return switch (waiting.get()) {
                case Reason.Shortage _ -> "Resources";
                case Reason.Behind _ -> "Priority";
                case Reason.NoLongerFits _ -> "ReqNodeNotAvail";
            };
        }
        return switch (job.state()) {
            case FAILED -> job.outcome().orElseThrow().exitCode() == 0 ? "JobLaunchFailure" : "NonZeroExitCode";
            case TIMEOUT -> "TimeLimit";
            case NODE_FAIL -> "NodeDown";
            case PENDING, RUNNING, COMPLETING, COMPLETED, CANCELLED -> "None";
        };
    }

    /** "CODE:SIGNAL". Slurm reports a failure to open a job's files as signal 53. */
    public static String exitCode(Optional<Outcome> outcome) {
        return outcome.map(
                        end -> end.cause() == Outcome.Cause.NOT_LAUNCHED ? "0:53" : end.exitCode() + ":" + end.signal())
                .orElse("0:0");
    }

    public static String nodeList(Job job) {
        return job.allocation()
                .map(allocation -> HostList.fold(allocation.nodes()))
                .orElse("");
    }

    /** These four give what the job has, or else the least that it will get. */
    public static int nodeCount(Job job) {
        return job.allocation()
                .map(held -> held.shares().size())
                .orElseGet(job.demand().resources()::leastNodes);
    }

    public static long cpuCount(Job job) {
        return job.allocation().map(held -> (long) held.cpuCount()).orElseGet(job.demand()::leastCpus);
    }

    public static long gpuCount(Job job) {
        return job.allocation().map(held -> (long) held.deviceCount()).orElseGet(job.demand()::leastGpus);
    }

    public static Memory memory(Job job) {
        return job.allocation().map(Allocation::memory).orElseGet(job.demand()::leastMemory);
    }

    /** What was asked for each node, or for each CPU. */
    public static Memory minMemory(Job job) {
        Resources resources = job.demand().resources();
        return resources.memoryPerNode() != null ? resources.memoryPerNode() : requireNonNull(resources.memoryPerCpu());
    }

    public static String gres(Gpus gpus) {
        return "gres:gpu:" + gpus;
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

    /** Slurm counts down from here when it has no other rule than first come, first served. */
    public static long priority(Job job) {
        return 4_294_901_760L - job.id().number();
    }
}
