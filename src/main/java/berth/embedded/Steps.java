package berth.embedded;

import berth.embedded.launch.Shepherds;
import berth.embedded.launch.StepId;
import berth.embedded.launch.Supervision;
import berth.embedded.store.Store;
import berth.model.Actor;
import berth.model.Backdrop;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobState;
import berth.model.Launch;
import berth.model.Problem;
import berth.model.Program;
import berth.model.Step;
import berth.model.StepRequest;
import berth.os.proc.Footprint;
import berth.schedule.Controller;
import berth.schedule.step.StepPlacer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The steps that commands start and stop in a running job. */
public final class Steps {
    public record Reading(Step.Task task, Footprint use) {}

    private final EventLoop loop;
    private final Controller controller;
    private final Store store;
    private final Shepherds shepherds;
    private final Supplier<Instant> clock;

    Steps(EventLoop loop, Controller controller, Store store, Shepherds shepherds, Supplier<Instant> clock) {
        this.loop = loop;
        this.controller = controller;
        this.store = store;
        this.shepherds = shepherds;
        this.clock = clock;
    }

    /** Returns false while other steps hold what it needs, or if the job has stopped running. A retry is safe. */
    public boolean start(Actor actor, JobId id, StepRequest wanted, Program program) {
        return loop.change(() -> {
            Job job = controller.job(id).orElse(null);
            if (job != null && job.steps().stream().anyMatch(step -> step.key().equals(wanted.key()))) {
                return true;
            }
            if (job == null || job.state() != JobState.RUNNING) {
                return false;
            }
            actor.requireOwnerOrRoot(job, "run steps in it");
            if (Backdrop.includes(job)) {
                throw new Problem(
                        "job " + id
                                + " is a simulated background job, and takes no steps; leave --jobid out for a job of your own");
            }
            Optional<Step> placed = StepPlacer.place(controller.site(), wanted, job, clock.get());
            placed.ifPresent(step -> {
                controller.put(job.stepStarted(step), clock.get());
                store.programs().save(job, wanted.key(), program.within(actor.owns(job) ? actor.rights() : null));
            });
            return placed.isPresent();
        });
    }

    /** Ends one step with this signal, and then KILL. Returns whether there was such a step running. */
    public boolean cancel(Actor actor, JobId id, int number, int signal) {
        return withRunning(actor, id, number, (job, step) -> shepherds.cancel(job, step, signal));
    }

    /** Signals all of one step's processes. Returns whether there was such a step running. */
    public boolean signal(Actor actor, JobId id, int number, int signal) {
        return withRunning(
                actor, id, number, (job, step) -> shepherds.of(job, step).ifPresent(it -> it.signal(signal, true)));
    }

    /** One for each of the step's tasks that still runs. */
    public List<Reading> readings(Job job, Step step) {
        List<Long> pids =
                loop.change(() -> shepherds.of(job, step).map(Supervision::pids).orElse(List.of()));
        Map<Long, Footprint> footprints = Footprint.ofFamilies(pids);
        return step.tasks().stream()
                .limit(pids.size())
                .flatMap(task -> Stream.ofNullable(footprints.get(pids.get(task.number())))
                        .map(use -> new Reading(task, use)))
                .toList();
    }

    /** How srun wanted a step started, if that is still known. */
    public Optional<Launch> launchOf(Job job, Step step) {
        return loop.change(() -> store.programs().find(job, step.key()))
                .map(program -> program.get().launchOrPlain());
    }

    /** Where a relay attaches to the step. */
    public String socketOf(Job job, Step step) {
        return shepherds.socketOf(StepId.of(job, step));
    }

    /** The variables of the command that salloc runs. */
    public Map<String, String> environmentIn(Job job, Program program) {
        return shepherds.environments().ofAllocation(job, program);
    }

    private boolean withRunning(Actor actor, JobId id, int number, BiConsumer<Job, Step> action) {
        return loop.change(() -> {
            Optional<Job> job = controller.job(id);
            job.ifPresent(actor::requireGoverns);
            Optional<Step> step = job.flatMap(it -> it.step(number)).filter(Step::running);
            step.ifPresent(it -> action.accept(job.orElseThrow(), it));
            return step.isPresent();
        });
    }
}
