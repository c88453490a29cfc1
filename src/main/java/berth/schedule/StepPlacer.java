package berth.schedule;

import static java.util.Objects.requireNonNull;

import berth.model.Allocation;
import berth.model.Job;
import berth.model.Request;
import berth.model.Share;
import berth.model.Step;
import berth.model.StepRefusal;
import berth.model.StepRequest;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Chooses a step's part of its job. */
public final class StepPlacer {
    private StepPlacer() {}

    /** The step that a job starts with, and whose end ends it. */
    public static Step main(Job job, Job.Run run) {
        Request request = job.request();
        Allocation all = run.allocation();
        var whole = new Step(
                0,
                job.origin().key(),
                request.name(),
                all,
                List.of(),
                false,
                run.demand().timeLimit(),
                run.started(),
                null);
        return switch (request.kind()) {
            case SBATCH -> alongside(whole, Step.BATCH, oneTaskOnEach(List.of(all.first())));
            case SALLOC -> alongside(whole, Step.HOLDER, withTasks(all.shares(), 0));
            case SRUN ->
                Optional.ofNullable(request.firstStep())
                        .flatMap(wanted -> new StepFit(wanted, run, List.of()).layout())
                        .map(layout -> whole.withAllocation(layout.allocation()).withTaskNodes(layout.taskNodes()))
                        .orElse(whole);
        };
    }

    /** Empty while other steps hold what it needs. Throws a {@link StepRefusal} if the job has too little. */
    public static Optional<Step> place(StepRequest wanted, Job job, Instant now) {
        Job.Run run = requireNonNull(job.run());
        int number =
                Math.max(0, job.steps().stream().mapToInt(Step::number).max().orElseThrow() + 1);
        var whole = new Step(
                number,
                wanted.key(),
                wanted.name(),
                run.allocation(),
                List.of(),
                wanted.overlaps(),
                wanted.timeLimit(),
                now,
                null);
        if (wanted.claim() == StepRequest.Claim.SHELL) {
            if (job.request().kind() != Request.Kind.SALLOC
                    || job.step(Step.INTERACTIVE).isPresent()) {
                throw new StepRefusal(
                        StepRefusal.Kind.TASKS, "only salloc's job has an interactive step, and only one");
            }
            return Optional.of(alongside(
                    whole,
                    Step.INTERACTIVE,
                    oneTaskOnEach(List.of(run.allocation().first()))));
        }
        var alone = new StepFit(wanted, run, List.of());
        StepFit.Layout ifAlone = alone.layout().orElseThrow(alone::refusal);
        List<Step> rivals = job.steps().stream()
                .filter(other -> other.running() && !other.overlaps() && !wanted.overlaps())
                .toList();
        return (rivals.isEmpty() ? Optional.of(ifAlone) : new StepFit(wanted, run, rivals).layout())
                .map(layout -> whole.withAllocation(layout.allocation()).withTaskNodes(layout.taskNodes()));
    }

    /** Such a step never keeps another waiting. */
    private static Step alongside(Step step, int number, Allocation allocation) {
        Step numbered =
                step.with().number(number).allocation(allocation).overlaps(true).build();
        return numbered.withName(numbered.label());
    }

    private static Allocation oneTaskOnEach(List<Share> shares) {
        return withTasks(shares, 1);
    }

    private static Allocation withTasks(List<Share> shares, int tasks) {
        return new Allocation(shares.stream()
                .map(it -> new Share(it.node(), tasks, it.cpus(), it.memory(), it.devices(), it.shards()))
                .toList());
    }
}
