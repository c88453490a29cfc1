package berth.embedded;

import berth.model.Allocation;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobState;
import berth.model.Problem;
import berth.model.Program;
import berth.model.Step;
import berth.model.StepRequest;
import berth.schedule.Controller;
import berth.schedule.StepPlacer;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The steps that commands start and stop in a running job. */
public final class Steps {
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

    /** Gives the step's number, or nothing while other steps hold what it needs. The key makes a retry safe. */
    public Optional<Integer> start(JobId id, StepRequest wanted, Program program) {
        return loop.change(() -> {
            Optional<Job> found = controller.job(id);
            Optional<Step> earlier = found.stream()
                    .flatMap(job -> job.steps().stream())
                    .filter(step -> step.key().equals(wanted.key()))
                    .findFirst();
            if (earlier.isPresent()) {
                return earlier.map(Step::number);
            }
            Job job = found.filter(it -> it.state() == JobState.RUNNING)
                    .orElseThrow(
                            () -> new Problem("job " + id + " is not running; to start a new job, unset SLURM_JOB_ID"));
            return StepPlacer.place(wanted, job).map(share -> {
                int number = job.steps().getLast().number() + 1;
                controller.put(
                        job.stepStarted(new Step(
                                number,
                                wanted.key(),
                                wanted.name(),
                                new Allocation(List.of(share)),
                                List.of(),
                                wanted.overlaps(),
                                wanted.timeLimit(),
                                clock.get(),
                                null)),
                        clock.get());
                store.saveProgram(job, wanted.key(), program);
                return number;
            });
        });
    }

    /** Where a relay attaches to the step. */
    public String socketOf(Job job, Step step) {
        return shepherds.socketOf(StepId.of(job, step));
    }
}
