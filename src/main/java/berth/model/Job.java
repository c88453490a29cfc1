package berth.model;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A job and its life: it waits, runs, completes and ends, and a final state stays final. Each event is a method that
 * gives the next value and does nothing else.
 *
 * @param run null until it starts
 * @param fate the state that it takes once its last step has ended
 * @param steps the first is the main one, whose end ends the job
 */
public record Job(
        JobId id,
        Origin origin,
        Request request,
        Demand demand,
        Instant submitted,
        int restarts,
        JobState state,
        @Nullable JobState fate,
        @Nullable Run run,
        List<Step> steps,
        @Nullable Instant ended) {

    /** {@code boot} tells a later service whether the machine has restarted since. */
    public record Run(Allocation allocation, Instant started, String boot) {}

    public Job {
        steps = List.copyOf(steps);
    }

    public static Job submitted(JobId id, Origin origin, Request request, Demand demand, Instant now) {
        return new Job(id, origin, request, demand, now, 0, JobState.PENDING, null, null, List.of(), null);
    }

    public Job started(Run start) {
        require(state == JobState.PENDING, "start");
        Share share = start.allocation().first();
        Step main = request.batch()
                ? new Step(Step.BATCH, origin.key(), "batch", share, true, demand.timeLimit(), start.started(), null)
                : new Step(0, origin.key(), request.name(), share, false, demand.timeLimit(), start.started(), null);
        return with(JobState.RUNNING, null, start, List.of(main), null);
    }

    public Job stepStarted(StepRequest wanted, Share share, Instant now) {
        require(state == JobState.RUNNING, "start a step");
        int number = steps.getLast().number() + 1;
        var more = new ArrayList<>(steps);
        more.add(
                new Step(number, wanted.key(), wanted.name(), share, wanted.overlaps(), wanted.timeLimit(), now, null));
        return withSteps(more);
    }

    public Job stepEnded(int number, Outcome outcome) {
        require(state.holdsResources(), "end a step");
        List<Step> after = steps.stream()
                .map(step -> step.number() == number ? step.endedWith(outcome) : step)
                .toList();
        JobState settled = fate == null && number == steps.getFirst().number() ? fateAfter(outcome) : fate;
        if (settled == null) {
            return withSteps(after);
        }
        if (after.stream().anyMatch(Step::running)) {
            return with(JobState.COMPLETING, settled, run, after, null);
        }
        if (settled == JobState.PENDING) {
            return new Job(id, origin, request, demand, submitted, restarts + 1, settled, null, null, List.of(), null);
        }
        return with(settled, null, run, after, outcome.at());
    }

    /** Safe to repeat. A job that is completing keeps its fate, unless that was to run again. */
    public Job cancelled(Instant now) {
        if (state == JobState.PENDING) {
            return with(JobState.CANCELLED, null, null, steps, now);
        }
        boolean undecided = state == JobState.RUNNING || fate == JobState.PENDING;
        return undecided ? with(JobState.COMPLETING, JobState.CANCELLED, run, steps, null) : this;
    }

    public Job withSteps(List<Step> others) {
        return with(state, fate, run, others, ended);
    }

    public Optional<Allocation> allocation() {
        return Optional.ofNullable(run).map(Run::allocation);
    }

    public Optional<Step> step(int number) {
        return steps.stream().filter(step -> step.number() == number).findFirst();
    }

    /** How the main step ended, if it has. */
    public Optional<Outcome> outcome() {
        return steps.stream().findFirst().map(Step::outcome);
    }

    /** The sum over the steps that have ended. */
    public Optional<Outcome.Usage> usage() {
        return steps.stream()
                .flatMap(step -> Optional.ofNullable(step.outcome()).map(Outcome::usage).stream())
                .reduce(Outcome.Usage::plus);
    }

    public Duration elapsed(Instant now) {
        Duration elapsed = run == null ? Duration.ZERO : Duration.between(run.started(), ended == null ? now : ended);
        return elapsed.isNegative() ? Duration.ZERO : elapsed;
    }

    private JobState fateAfter(Outcome outcome) {
        boolean runsAgain = outcome.cause() == Outcome.Cause.NODE_DOWN && request.batch() && request.requeue();
        return runsAgain ? JobState.PENDING : outcome.jobState();
    }

    private Job with(
            JobState state, @Nullable JobState fate, @Nullable Run run, List<Step> steps, @Nullable Instant ended) {
        return new Job(id, origin, request, demand, submitted, restarts, state, fate, run, steps, ended);
    }

    private void require(boolean allowed, String event) {
        if (!allowed) {
            throw new IllegalStateException("job " + id + " cannot " + event + " while " + state);
        }
    }
}
