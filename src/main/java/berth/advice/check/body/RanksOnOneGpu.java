package berth.advice.check.body;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Subject;
import berth.advice.check.body.Call.Kind;
import berth.advice.shell.Command;
import berth.slurm.option.InheritedOptions;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

final class RanksOnOneGpu implements BodyRule {
    /** Signs that the script, or its MPI, shares the GPUs out. */
    private static final Pattern SHARES_OUT =
            Pattern.compile("(?i)LOCALID|LOCAL_?RANK|PROCID|I_MPI_OFFLOAD|SLURM_(GPU|TRES)_BIND|MV2_USE_CUDA"
                    + "|(VISIBLE_(DEVICES|MODULES)|ZE_AFFINITY_MASK)=[\"']?\\$");

    @Override
    public String code() {
        return "ranks-on-one-gpu";
    }

    @Override
    public String manual() {
        return """
                `srun` or `mpirun` starts several ranks on a node that has several GPUs, and every rank sees them all. \
                A program that does not choose takes the first, so the ranks crowd GPU 0 and the rest idle. Start it \
                through [`berth pin`](binding.md#berth-pin). The rule reads the program if it can: one that sets its device or reads \
                its local rank gets no finding, nor does one that names no GPU library, a wrapper script, a program on \
                the `PATH`, or an `srun` that binds GPUs. `--gpus-per-task` and `--gpu-bind` do nothing for the ranks of `mpirun`.""";
    }

    @Override
    public Stream<Finding> check(Subject subject, Body body) {
        if (body.mentions(SHARES_OUT)
                || body.calls().stream().anyMatch(PinCalls::isPin)
                || subject.doubts("gpu-bind", "tres-bind")) {
            return Stream.empty();
        }
        return JobShape.of(subject).stream()
                .flatMap(job -> body.certain()
                        .filter(call -> call.kind() == Kind.OTHER && !Payload.isChore(call))
                        .flatMap(program -> launcherOf(program)
                                .filter(launcher -> showsAllToAll(subject, job, launcher))
                                .flatMap(launcher -> judge(subject, body, job, launcher, program))
                                .stream()))
                .limit(1);
    }

    private static Optional<Call> launcherOf(Call program) {
        Optional<Call> srun = program.under(Kind.SRUN);
        Optional<Call> mpirun = program.under(Kind.MPIRUN);
        return srun.isPresent() && mpirun.isPresent() ? Optional.empty() : srun.or(() -> mpirun);
    }

    private static boolean showsAllToAll(Subject subject, JobShape job, Call launcher) {
        if (launcher.kind() == Kind.MPIRUN) {
            return true;
        }
        CallOptions options = launcher.options();
        boolean unbound = options.get("gpu-bind")
                .map(CallOptions.Option::value)
                .orElseGet(() -> InheritedOptions.gpuBinding(subject.options()).or(() -> impliedBinding(job)))
                .filter(rule -> rule.endsWith("none"))
                .isPresent();
        return unbound
                && !options.has(
                        "gres",
                        "gpus",
                        "gpus-per-node",
                        "gpus-per-task",
                        "ntasks-per-gpu",
                        "tres-per-task",
                        "tres-bind",
                        "accel-bind",
                        "task-prolog",
                        "multi-prog");
    }

    private static Optional<String> impliedBinding(JobShape job) {
        return job.resources().gpusPerTask() == null && job.resources().tasksPerGpu() == null
                ? Optional.of("none")
                : Optional.empty();
    }

    private Optional<Finding> judge(Subject subject, Body body, JobShape job, Call launcher, Call program) {
        int gpus = job.mostGpusOnANode().orElse(0);
        long ranks = job.ranksOnANode(launcher, Optional.of(job.mostNodes().orElse(job.leastNodes())));
        // A job with whole nodes may have their GPUs without wanting them.
        if (!job.asksForGpus() || gpus < 2 || ranks < 2) {
            return Optional.empty();
        }
        boolean tiles = ranks > gpus && job.placed() && job.devices().allMatch(gpu -> gpu.tiles() > 1);
        Optional<Fix> pinned = PinCalls.inserted(launcher, tiles);
        String advice = "give each rank its own " + (tiles ? "tile" : "GPU") + " with berth pin";
        String idle = job.gpusPerNode().isPresent()
                ? "the job has %d GPUs on each node".formatted(gpus)
                : "the job has %d GPUs".formatted(gpus);

        // srun gives each task a mask of its own.
        Optional<FixedMask> mask = FixedMask.in(body)
                .filter(each -> launcher.kind() == Kind.MPIRUN && job.mayUse(each.maker()))
                .filter(each -> each.numbers().size() == 1 && reaches(each.setting(), launcher))
                .findFirst();
        if (mask.isPresent()) {
            Finding finding = finding(
                            program.place(), mask.get().variable() + " leaves every rank on a node the same GPU")
                    .note(idle);
            return Optional.of(finding.help(
                    "leave the mask alone, and " + advice,
                    pinned.flatMap(pin -> mask.get().setting().removed(subject).map(pin::and))));
        }
        return switch (GpuChoice.of(subject, program)) {
            case FIRST ->
                Optional.of(finding(program.place(), "every rank is told to use GPU 0")
                        .note(idle)
                        .help(advice, pinned));
            case NO_SIGN ->
                Optional.of(
                        finding(program.place(), "every rank will use GPU 0, unless the program chooses by its rank")
                                .note(idle + ", and a rank sees all that are on its node")
                                .note("for a program that does choose, berth pin --no-mask binds only cores and memory")
                                .help(advice, pinned));
            case ITS_OWN -> Optional.empty();
        };
    }

    private static boolean reaches(Setting setting, Call launcher) {
        Command launch = launcher.outermost().command();
        return setting.command().declares()
                ? setting.command().start() < launch.start()
                : setting.command().start() == launch.start();
    }
}
