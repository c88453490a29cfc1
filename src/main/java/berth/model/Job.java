package berth.model;

import static java.util.Objects.requireNonNull;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job and its life: it waits, runs, completes and ends, and only a requeue takes it out of a final state. Each event
 * is a method that gives the next value and does nothing else.
 *
 * @param demands one for each of its partitions, in the order in which they are tried
 * @param fate null until it is settled how this run ends
 * @param run null until it starts
 * @param steps the first is the main one, whose end ends the job
 * @param cancelledBy the uid of whoever cancelled it, unless that was its owner
 */
@RecordBuilder
public record Job(
        JobId id,
        @Nullable ArrayPart array,
        Origin origin,
        Request request,
        List<Demand> demands,
        Instant submitted,
        int restarts,
        JobState state,
        @Nullable Fate fate,
        @Nullable Run run,
        List<Step> steps,
        @Nullable Instant ended,
        @Nullable Long cancelledBy)
        implements JobBuilder.With {
    /** How long after its end a job is still listed, and can be requeued. Slurm calls it MinJobAge. */
    public static final Duration REMEMBERED = Duration.ofMinutes(5);

    /**
     * One stay on some nodes.
     *
     * @param demand the one that was met, with the time limit as it now stands
     * @param boot tells a later service whether the machine has restarted since
     * @param eviction when its grace ends, once it has been preempted
     * @param anchor null unless the embedded engine started it
     * @param hooksDue those that the site had when it started, until each has ended
     */
    @RecordBuilder
    public record Run(
            Demand demand,
            Allocation allocation,
            Instant started,
            String boot,
            @Nullable Instant eviction,
            @Nullable Anchor anchor,
            List<Hook> hooksDue)
            implements JobRunBuilder.With {
        public Run {
            hooksDue = List.copyOf(hooksDue);
        }

        /** One that no shepherd of berth's sees through. */
        public Run(Demand demand, Allocation allocation, Instant started, String boot) {
            this(demand, allocation, started, boot, null, null, List.of());
        }
    }

    /** What the time of day, and the machine's clock that is never set, read when a run started. It never changes. */
    public record Anchor(Instant timeOfDay, long steadyMillis) {}

    /** The state that a run ends in, and whether the job then goes back to the queue. */
    public record Fate(JobState state, boolean runsAgain) {}

    public Job {
        demands = List.copyOf(demands);
        steps = List.copyOf(steps);
    }

    public static Job submitted(JobId id, Origin origin, Request request, List<Demand> demands, Instant now) {
        ArrayPart array = request.array() == null ? null : ArrayPart.of(id, request.array());
        return new Job(
                id,
                array,
                origin,
                request.withArray(null),
                demands,
                now,
                0,
                JobState.PENDING,
                null,
                null,
                List.of(),
                null,
                null);
    }

    public Job started(Run start, Step main) {
        require(state == JobState.PENDING, "start");
        return with().state(JobState.RUNNING).run(start).steps(List.of(main)).build();
    }

    public Job stepStarted(Step step) {
        require(state == JobState.RUNNING, "start a step");
        return withSteps(Stream.concat(steps.stream(), Stream.of(step)).toList());
    }

    public Job stepEnded(int number, Outcome outcome) {
        require(state.holdsResources(), "end a step");
        List<Step> after = steps.stream()
                .map(step -> step.number() == number ? step.withOutcome(outcome) : step)
                .toList();
        if (state == JobState.RUNNING && number != steps.getFirst().number()) {
            return withSteps(after);
        }
        Fate settled = fate == null || cancelledInItsGrace(outcome) ? fateAfter(outcome) : fate;
        if (settled.state == JobState.FAILED && after.stream().anyMatch(Step::ranOutOfMemory)) {
            settled = new Fate(JobState.OUT_OF_MEMORY, settled.runsAgain);
        }
        return with().steps(after)
                .fate(settled)
                .state(JobState.COMPLETING)
                .build()
                .endedIfDone(outcome.at());
    }

    public Job hookEnded(Hook hook, Instant at) {
        require(state.holdsResources(), "end its " + hook.word());
        Run before = requireNonNull(run);
        return withRun(before.withHooksDue(
                        before.hooksDue.stream().filter(due -> due != hook).toList()))
                .endedIfDone(at);
    }

    /** The hook that the job is waiting for now. Its steps are launched only once that is not the prolog. */
    public Optional<Hook> runningHook() {
        return run == null
                ? Optional.empty()
                : run.hooksDue.stream()
                        .findFirst()
                        .filter(hook -> hook == Hook.PROLOG || steps.stream().noneMatch(Step::running));
    }

    public boolean awaitsProlog() {
        return run != null && run.hooksDue.contains(Hook.PROLOG);
    }

    /** Safe to repeat. A job that is completing keeps its fate, unless that was to run again. */
    public Job cancelled(Instant now) {
        if (state == JobState.PENDING) {
            return dropped(JobState.CANCELLED, now);
        }
        return state == JobState.RUNNING || runsAgain() ? stopped(new Fate(JobState.CANCELLED, false)) : this;
    }

    /** Ends a job that never started. */
    public Job dropped(JobState end, Instant now) {
        require(state == JobState.PENDING, "be dropped");
        return with().state(end).ended(now).build();
    }

    /** Has its processes ended. */
    public Job stopped(Fate end) {
        require(state.holdsResources(), "be stopped");
        return with().state(JobState.COMPLETING).fate(end).build();
    }

    /** Back in the queue, in its old place. */
    public Job requeued() {
        require(state.isFinal(), "be requeued");
        return new Job(
                id,
                array,
                origin,
                request,
                demands,
                submitted,
                restarts + 1,
                JobState.PENDING,
                null,
                null,
                List.of(),
                null,
                null);
    }

    /** The same run, once the time of day has jumped by this much. */
    public Job movedBy(Duration jump) {
        Run before = requireNonNull(run);
        return with().submitted(submitted.plus(jump))
                .run(before.with()
                        .started(before.started.plus(jump))
                        .eviction(before.eviction == null ? null : before.eviction.plus(jump))
                        .build())
                .steps(steps.stream().map(step -> step.movedBy(jump)).toList())
                .build();
    }

    public Job withQueueing(UnaryOperator<Queueing> change) {
        return withRequest(request.withQueueing(change.apply(request.queueing())));
    }

    public boolean runsAgain() {
        return fate != null && fate.runsAgain;
    }

    public boolean mayBeRequeued() {
        return request.batch() && request.requeue();
    }

    /** Its array's id, or else its own. */
    public JobId family() {
        return array == null ? id : array.id();
    }

    /** How many of an array's tasks it stands for; otherwise one. */
    public int count() {
        return array == null ? 1 : array.indices().size();
    }

    /** The one that it runs under, or else the first. */
    public Demand demand() {
        return run == null ? demands.getFirst() : run.demand;
    }

    /** The one that it runs in, or else all that it waits in. */
    public List<String> partitions() {
        return run == null ? demands.stream().map(Demand::partition).toList() : List.of(run.demand.partition());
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

    private Job endedIfDone(Instant at) {
        return steps.stream().anyMatch(Step::running) || runningHook().isPresent()
                ? this
                : with().state(requireNonNull(fate).state).ended(at).build();
    }

    /** A preempted job that saves its work and exits must run again, so only one that was cancelled meanwhile does not. */
    private boolean cancelledInItsGrace(Outcome outcome) {
        return state == JobState.RUNNING && outcome.cause() == Outcome.Cause.CANCELLED;
    }

    private Fate fateAfter(Outcome outcome) {
        return new Fate(outcome.jobState(), outcome.cause() == Outcome.Cause.NODE_DOWN && mayBeRequeued());
    }

    private void require(boolean allowed, String event) {
        if (!allowed) {
            throw new IllegalStateException("job " + id + " cannot " + event + " while " + state);
        }
    }
}
