package berth.advice.why;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import berth.device.Quantities;
import berth.engine.Explanation.Cause;
import berth.engine.Snapshot;
import berth.model.Demand;
import berth.model.Job;
import berth.model.JobState;
import berth.model.Outcome;
import berth.model.Queueing;
import berth.model.Step;
import berth.model.TimeLimit;
import berth.model.Upkeep;
import berth.slurm.JobText;
import berth.slurm.Times;
import berth.usage.JobUse;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Why a job ended as it did, as far as its record tells. */
record EndCauses(Snapshot snapshot, ZoneId zone) {

    static final String FAILED_STEP = "failed-step";

    static final String OUT_OF_MEMORY = "memory";

    private static final int MOST_STEPS_NAMED = 5;

    /** Samples count a little more than the kernel would. */
    private static final double MEMORY_TOLERANCE = 1.05;

    static boolean wentWrong(Job job) {
        return job.state() != JobState.COMPLETED || !failedSteps(job).isEmpty();
    }

    /** The chief one first. */
    List<Cause> causes(Job job, Optional<JobUse> use) {
        if (job.run() == null) {
            return List.of(neverRan(job));
        }
        var causes = new ArrayList<Cause>();
        Optional<Cause> steps = List.of(JobState.COMPLETED, JobState.FAILED, JobState.OUT_OF_MEMORY)
                        .contains(job.state())
                ? stepsCause(job)
                : Optional.empty();
        if (job.state() != JobState.COMPLETED || steps.isEmpty()) {
            causes.add(chief(job, use));
        }
        steps.ifPresent(causes::add);
        use.flatMap(measured -> memory(job, measured)).ifPresent(causes::add);
        return causes;
    }

    private static Cause notLaunched(Outcome outcome) {
        return Cause.of("not-launched", "its program could not be started", requireNonNull(outcome.failure()));
    }

    private Cause neverRan(Job job) {
        Queueing queueing = job.request().queueing();
        if (job.state() == JobState.DEADLINE) {
            return Cause.of(
                    "deadline",
                    "it never started, since it could no longer end by its deadline",
                    "give a later --deadline, or a shorter --time");
        }
        if (job.state() != JobState.CANCELLED) {
            return Cause.of("not-launched", "it failed before it was given any node");
        }
        if (queueing.isDoomed()) {
            return new Cause(
                    "dependency-failed",
                    "it was cancelled before it started, once its dependency could no longer be met",
                    new Prerequisites(snapshot, job).notes());
        }
        return Cause.of("cancelled", "it was cancelled before it started" + (job.restarts() > 0 ? " again" : ""));
    }

    private Cause chief(Job job, Optional<JobUse> use) {
        Outcome outcome = job.outcome().orElseThrow();
        return switch (job.state()) {
            case COMPLETED -> Cause.SUCCESS;
            case FAILED ->
                outcome.failure() != null
                        ? notLaunched(outcome)
                        : ExitCauses.cause(outcome.exitCode(), outcome.signal());
            case TIMEOUT -> timedOut(job);
            case CANCELLED ->
                outcome.cause() == Outcome.Cause.NOT_LAUNCHED
                        ? notLaunched(outcome)
                        : use.map(JobUse::cancelledAfterIdle)
                                .map(idle -> Cause.of(
                                        "idle-gpus",
                                        "the site cancelled it, since its GPUs had been idle for " + Times.full(idle),
                                        "run stages that need no GPU as a job of their own"))
                                .orElseGet(() -> Cause.of("cancelled", "it was cancelled, as by scancel or Ctrl-C"));
            case PREEMPTED -> preempted(job);
            case NODE_FAIL -> nodeFailed(job, outcome);
            case OUT_OF_MEMORY -> outOfMemory(job);
            case REQUEUED -> Cause.of("requeued", "it was stopped to be put back in the queue");
            case PENDING, RUNNING, COMPLETING, DEADLINE ->
                throw new IllegalArgumentException("no run ends as " + job.state());
        };
    }

    private static Cause outOfMemory(Job job) {
        long peak = job.usage().map(Outcome.Usage::peakKibibytes).orElse(0L) << 10;
        return Cause.of(
                OUT_OF_MEMORY,
                "it was killed for using more memory than it had",
                "it had " + job.allocation().orElseThrow().memory() + " in all"
                        + (peak == 0 ? "" : ", and the highest sample of a task was " + Quantities.bytes(peak)),
                "ask for more with --mem");
    }

    private Cause timedOut(Job job) {
        Demand demand = job.demand();
        String reservation = demand.placement().reservation();
        TimeLimit asked = job.demands().stream()
                .filter(each -> each.partition().equals(demand.partition()))
                .map(Demand::timeLimit)
                .findFirst()
                .orElse(demand.timeLimit());
        boolean wasCut =
                asked.exceeds(demand.timeLimit()) || job.outcome().orElseThrow().cause() != Outcome.Cause.TIMED_OUT;
        if (wasCut && reservation != null) {
            return Cause.of("time-limit", "it was stopped when its reservation " + reservation + " ended");
        }
        String message = "it reached its time limit of " + Times.limit(demand.timeLimit(), Times::full);
        if (wasCut && job.request().queueing().deadline() != null) {
            return Cause.of("time-limit", message, "the limit was cut so that it would end by its --deadline");
        }
        TimeLimit most = snapshot.site().longestTime(job.origin().user().name(), demand);
        String help = !most.exceeds(demand.timeLimit())
                ? "its partition and QOS allow no more; save checkpoints, and go on from them in another job"
                : (job.request().timeLimit() == null ? "that is the partition's default; " : "")
                        + "ask for more with --time"
                        + most.duration()
                                .map(longest -> ", up to " + Times.full(longest))
                                .orElse("");
        return Cause.of("time-limit", message, help);
    }

    private Cause preempted(Job job) {
        String unrequeued = !job.request().batch()
                ? "only batch jobs are requeued"
                : job.request().requeue()
                        ? "that partition cancels such jobs, and does not requeue them"
                        : "it was not requeued, because of --no-requeue";
        return Cause.of(
                "preempted",
                "a job of a higher tier needed its nodes in partition "
                        + job.demand().partition(),
                unrequeued);
    }

    private Cause nodeFailed(Job job, Outcome outcome) {
        var details = new ArrayList<String>();
        Optional.ofNullable(outcome.failure()).ifPresent(details::add);
        job.allocation().orElseThrow().nodes().stream()
                .flatMap(node -> snapshot.upkeep().drain(node).stream())
                .filter(Upkeep.Drain::down)
                .limit(1)
                .forEach(drain -> details.add("%s is down since %s: %s"
                        .formatted(drain.node(), Times.date(drain.since(), zone), drain.reason())));
        details.add("that is no fault of the job's; submit it again");
        return new Cause("node-failure", "its node failed, or was taken down", details);
    }

    private static Optional<Cause> stepsCause(Job job) {
        List<Step> failed = failedSteps(job);
        if (failed.isEmpty()) {
            return Optional.empty();
        }
        var details = new ArrayList<String>();
        failed.stream()
                .limit(MOST_STEPS_NAMED)
                .forEach(step -> details.add(
                        "step %s.%s (%s): %s".formatted(JobText.id(job), step.label(), step.name(), how(step))));
        if (failed.size() > MOST_STEPS_NAMED) {
            details.add("`berth sacct -j %s` lists all %d".formatted(JobText.id(job), failed.size()));
        }
        if (job.state() != JobState.COMPLETED) {
            return Optional.of(new Cause(FAILED_STEP, "a step failed", details));
        }
        details.add(
                "a job takes the exit code of its script's last command; `set -e` stops a script at its first failure");
        return Optional.of(new Cause(FAILED_STEP, "a step failed, though the job ended with exit code 0", details));
    }

    private static String how(Step step) {
        Outcome outcome = requireNonNull(step.outcome());
        if (outcome.cause() == Outcome.Cause.TIMED_OUT) {
            return "it reached its own time limit";
        }
        if (step.ranOutOfMemory()) {
            return "it was killed for using more memory than the job had";
        }
        return requireNonNullElse(
                outcome.failure(),
                ExitCauses.cause(outcome.exitCode(), outcome.signal()).message());
    }

    private static List<Step> failedSteps(Job job) {
        return job.steps().stream()
                .skip(1)
                .filter(step -> step.outcome() != null
                        && (step.ranOutOfMemory()
                                || step.outcome().jobState() == JobState.FAILED
                                || step.outcome().jobState() == JobState.TIMEOUT))
                .toList();
    }

    /** For a job that was not held to its memory, so this is never given as what ended it. */
    private static Optional<Cause> memory(Job job, JobUse use) {
        Long peak = use.host().peakBytes();
        long granted = use.grant().memory().bytes();
        if (peak == null
                || granted == 0
                || peak <= granted * MEMORY_TOLERANCE
                || job.state() == JobState.OUT_OF_MEMORY) {
            return Optional.empty();
        }
        return Optional.of(Cause.of(
                "memory-exceeded",
                "it used more memory than it was granted",
                "its peak was %s, of %s granted".formatted(Quantities.bytes(peak), Quantities.bytes(granted)),
                "it was not held to that, but a site that enforces memory would kill it; ask for more with --mem"));
    }
}
