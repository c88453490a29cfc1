package berth.advice.check.body;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.advice.check.body.Call.Kind;
import java.util.Optional;
import java.util.stream.Stream;

final class LauncherPerTask implements BodyRule {
    static final String ONE_A_NODE = "--ntasks=\"$SLURM_JOB_NUM_NODES\" --ntasks-per-node=1";

    @Override
    public String code() {
        return "launcher-per-task";
    }

    @Override
    public String manual() {
        return """
                `srun` starts `torchrun`, `accelerate launch` or `deepspeed` in several tasks on one node, and each of \
                them starts all of that node's workers. They fight over a port and the GPUs. Run one task on each node. \
                Likewise `srun mpirun` runs the whole program once for each task.""";
    }

    @Override
    public Stream<Finding> check(Subject subject, Body body) {
        return JobShape.of(subject).stream()
                .flatMap(job -> body.certain()
                        .flatMap(call -> call
                                .under(Kind.SRUN)
                                .flatMap(srun -> switch (call.kind()) {
                                    case TRAINER -> trainer(subject, job, srun, call);
                                    case MPIRUN -> mpirun(job, srun, call);
                                    case WRAPPER, SRUN, DOCKER, OTHER -> Optional.<Finding>empty();
                                })
                                .stream()));
    }

    private Optional<Finding> trainer(Subject subject, JobShape job, Call srun, Call call) {
        // Where the scheduler is free to choose, the launcher shows how many nodes were meant.
        Optional<Integer> nodes = job.mostNodes()
                .or(() -> WorkerCount.nodesOption(call)
                        .map(CallOptions.Option::count)
                        .orElse(Optional.of(1)));
        long each = job.ranksOnANode(srun, nodes);
        boolean ownShare = call.options().count("nproc-per-node", "num-gpus").equals(Optional.of(1))
                || (call.options().has("standalone") && job.resources().gpusPerTask() != null)
                || WorkerCount.nodesOption(call)
                        .filter(option -> option.count().map(Long::valueOf).equals(job.tasks())
                                || option.last().reads("SLURM_NTASKS"))
                        .isPresent();
        if (each < 2 || ownShare) {
            return Optional.empty();
        }
        Finding finding = finding(
                call.place(),
                "srun starts %s %d times on a node, and each starts its own workers".formatted(call.name(), each));
        return Optional.of(finding.help("run one task on each node", oneANode(subject, job, srun)));
    }

    private Optional<Finding> mpirun(JobShape job, Call srun, Call call) {
        Optional<Long> tasks = srun.options().has("ntasks", "nodes", "ntasks-per-node")
                ? srun.options().count("ntasks").map(Long::valueOf)
                : job.tasks();
        Optional<Fix> withoutSrun = call.quotedIn() == null
                ? Optional.of(
                        Fix.replace(new Span(srun.place().start(), call.place().start()), ""))
                : Optional.empty();
        return tasks.filter(count -> count > 1)
                .map(count -> finding(
                                call.place(),
                                "srun starts %s %d times, and each runs the whole program"
                                        .formatted(call.name(), count))
                        .help("use one launcher", withoutSrun));
    }

    /** In the directives where that keeps the job's size, and otherwise on srun. */
    private static Optional<Fix> oneANode(Subject subject, JobShape job, Call srun) {
        if (srun.options().has("ntasks", "nodes", "ntasks-per-node")
                || job.resources().gpusPerTask() != null) {
            return Optional.empty();
        }
        Integer each = subject.request().resources().tasksPerNode();
        if (each != null && subject.lacks("ntasks", "cpus-per-gpu")) {
            String cpus = String.valueOf((long) each * job.resources().cpusForEachTask());
            return Optional.of(subject.set("ntasks-per-node", "1").and(subject.set("cpus-per-task", cpus)));
        }
        return srun.editable(Fix.insert(srun.words().getFirst().end(), " " + ONE_A_NODE));
    }
}
