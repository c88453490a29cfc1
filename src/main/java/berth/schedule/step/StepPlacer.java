package berth.schedule.step;

import static java.util.Objects.requireNonNull;

import berth.model.Allocation;
import berth.model.Job;
import berth.model.Request;
import berth.model.Resources;
import berth.model.Share;
import berth.model.Site;
import berth.model.Step;
import berth.model.StepRefusal;
import berth.model.StepRequest;
import berth.model.Text;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Chooses a step's part of its job. */
public final class StepPlacer {
    private StepPlacer() {}

    /** The step that a job starts with, and whose end ends it. */
    public static Step main(Site site, Job job, Job.Run run) {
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
            case SBATCH -> alongside(whole, Step.BATCH, withTasks(List.of(all.first()), 1));
            case SALLOC -> alongside(whole, Step.HOLDER, withTasks(all.shares(), 0));
            case SRUN ->
                Optional.ofNullable(request.firstStep())
                        .flatMap(wanted -> new StepFit(site, wanted, run, List.of()).layout())
                        .map(layout -> whole.withAllocation(layout.allocation()).withTaskNodes(layout.taskNodes()))
                        .orElse(whole);
        };
    }

    /** Empty while other steps hold what it needs. Throws a {@link StepRefusal} if the job has too little. */
    public static Optional<Step> place(Site site, StepRequest wanted, Job job, Instant now) {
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
                    whole, Step.INTERACTIVE, withTasks(List.of(run.allocation().first()), 1)));
        }
        StepFit.Layout ifAlone =
                new StepFit(site, wanted, run, List.of()).layout().orElseThrow(() -> refusal(site, wanted, run));
        List<Step> rivals = job.steps().stream()
                .filter(other -> other.running() && !other.overlaps() && !wanted.overlaps())
                .toList();
        return (rivals.isEmpty() ? Optional.of(ifAlone) : new StepFit(site, wanted, run, rivals).layout())
                .map(layout -> whole.withAllocation(layout.allocation()).withTaskNodes(layout.taskNodes()));
    }

    public static boolean fitsAlone(Site site, StepRequest wanted, Job job) {
        return new StepFit(site, wanted, requireNonNull(job.run()), List.of())
                .layout()
                .isPresent();
    }

    private static StepRefusal refusal(Site site, StepRequest wanted, Job.Run run) {
        Allocation all = run.allocation();
        String devices = all.first().shards() > 0
                ? Text.count(all.first().shards(), "shard") + " on each"
                : Text.count(all.deviceCount(), "GPU");
        return new StepRefusal(
                lack(site, wanted, run),
                "the job has %s on %s, with %s, %s of memory and %s%s; ask for less here, or for more when the job is submitted"
                        .formatted(
                                Text.count(all.taskCount(), "task"),
                                Text.count(all.shares().size(), "node"),
                                Text.count(all.cpuCount(), "CPU"),
                                all.memory(),
                                devices,
                                isUneven(all)
                                        ? ", divided unevenly (--ntasks-per-node evens it; `scontrol -d show job` shows it)"
                                        : ""));
    }

    private static boolean isUneven(Allocation all) {
        return all.shares().stream().map(Share::tasks).distinct().count() > 1;
    }

    /** Asks for less and less, until the step fits. */
    private static StepRefusal.Kind lack(Site site, StepRequest wanted, Job.Run run) {
        Function<Resources, StepFit> with = less -> new StepFit(site, wanted.withResources(less), run, List.of());
        Resources anyMemory = wanted.resources()
                .resolved()
                .withMemoryPerNode(null)
                .withMemoryPerCpu(null)
                .withMemoryPerGpu(null);
        Resources cpusOnly = anyMemory
                .with()
                .gpusPerNode(null)
                .gpusInAll(null)
                .gpusPerTask(null)
                .tasksPerGpu(null)
                .shards(null)
                .build();
        if (!with.apply(anyMemory).hasItsNodes()) {
            return StepRefusal.Kind.NODES;
        }
        if (with.apply(anyMemory).layout().isPresent()) {
            return StepRefusal.Kind.MEMORY;
        }
        return with.apply(cpusOnly).layout().isPresent() ? StepRefusal.Kind.GPUS : StepRefusal.Kind.CPUS;
    }

    /** Such a step never keeps another waiting. */
    private static Step alongside(Step step, int number, Allocation allocation) {
        Step numbered =
                step.with().number(number).allocation(allocation).overlaps(true).build();
        return numbered.withName(numbered.label());
    }

    private static Allocation withTasks(List<Share> shares, int tasks) {
        return new Allocation(shares.stream()
                .map(it -> new Share(it.node(), tasks, it.cpus(), it.memory(), it.devices(), it.shards()))
                .toList());
    }
}
