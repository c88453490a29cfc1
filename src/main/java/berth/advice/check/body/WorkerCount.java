package berth.advice.check.body;

import berth.advice.check.Finding;
import berth.advice.check.Subject;
import berth.advice.check.body.Call.Kind;
import berth.advice.check.body.CallOptions.Option;
import berth.advice.shell.Context;
import berth.model.Text;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

final class WorkerCount implements BodyRule {
    private static final Pattern PICKS_DEVICES = Pattern.compile("_VISIBLE_(DEVICES|MODULES)=|ZE_AFFINITY_MASK=");

    @Override
    public String code() {
        return "worker-count";
    }

    @Override
    public String manual() {
        return """
                `torchrun`, `accelerate launch` or `deepspeed` is told a number of nodes or workers that the job does not \
                have. With too many nodes it waits for ever; with too many workers they fail or share a GPU; with too few, \
                GPUs stay idle. A worker for each tile of an Intel GPU is right, and so is a lone worker.""";
    }

    @Override
    public Stream<Finding> check(Subject subject, Body body) {
        boolean onlyWork = Payload.of(body).size() == 1 && !body.mentions(PICKS_DEVICES);
        return JobShape.of(subject).stream().flatMap(job -> {
            int tiles = job.mostTiles(subject.text());
            return body.certain()
                    .filter(call -> call.kind() == Kind.TRAINER)
                    .flatMap(call -> nodes(job, call).or(() -> workers(job, call, tiles, onlyWork)).stream());
        });
    }

    static Optional<Option> nodesOption(Call call) {
        return call.options().get("nnodes", "num-machines", "num-nodes");
    }

    private Optional<Finding> nodes(JobShape job, Call call) {
        Option option = nodesOption(call).orElse(null);
        if (option == null || option.count().isEmpty() || job.nodes().isEmpty()) {
            return Optional.empty();
        }
        int told = option.count().get();
        int nodes = job.nodes().get();
        // A launcher in each task counts tasks as its nodes, and several jobs may meet at one address.
        boolean countsTasks = job.tasks().equals(Optional.of((long) told))
                && call.under(Kind.SRUN).isPresent();
        boolean joinsOthers =
                call.under(Kind.SRUN).isEmpty() && call.options().has("node-rank", "machine-rank") && nodes == 1;
        boolean tooMany = told > nodes && !countsTasks && !joinsOthers;
        boolean tooFew = told < nodes && isOnEveryNode(call) && !call.options().has("standalone");
        return tooMany || tooFew
                ? Optional.of(report(
                        call,
                        option,
                        "%s expects %s, and the job has %d".formatted(call.name(), Text.count(told, "node"), nodes),
                        "\"$SLURM_JOB_NUM_NODES\""))
                : Optional.empty();
    }

    private Optional<Finding> workers(JobShape job, Call call, int tiles, boolean onlyWork) {
        Option option = call.options()
                .get("nproc-per-node", "num-processes", "num-gpus", "num-accelerators")
                .orElse(null);
        long gpus = gpus(job, call).orElse(0L);
        if (option == null
                || option.count().isEmpty()
                || gpus == 0
                || call.options().has("cpu")) {
            return Optional.empty();
        }
        int told = option.count().get();
        if (told <= gpus * tiles && !(told > 1 && told < gpus && onlyWork && hasAllGpus(job, call))) {
            return Optional.empty();
        }
        String message = countsAllNodes(call)
                ? "%s starts %d workers in all, and the job has %s"
                : "%s starts %d workers on a node, where the job has %s";
        return Optional.of(report(
                call, option, message.formatted(call.name(), told, Text.count(gpus, "GPU")), String.valueOf(gpus)));
    }

    private static boolean countsAllNodes(Call call) {
        return call.is("accelerate");
    }

    /** The most that its workers could have. */
    private static Optional<Long> gpus(JobShape job, Call call) {
        if (!countsAllNodes(call)) {
            return job.mostGpusOnANode().map(Long::valueOf);
        }
        if (job.nodes().isEmpty()) {
            return job.gpusPerNode().isEmpty() ? job.mostGpusOnANode().map(Long::valueOf) : Optional.empty();
        }
        int nodes = job.nodes().get();
        boolean joinsOthers = nodesOption(call).flatMap(Option::count).orElse(0) > nodes;
        return job.gpusPerNode().filter(_ -> !joinsOthers).map(gpus -> (long) gpus * nodes);
    }

    /** Whether the job's GPUs were all asked for on this launcher's behalf. */
    private static boolean hasAllGpus(JobShape job, Call call) {
        return !job.wholeNodes()
                && job.nodes().isPresent()
                && job.tasks().equals(job.nodes().map(Long::valueOf))
                && !call.outermost().command().in(Context.BACKGROUND)
                && (job.leastNodes() == 1 || isOnEveryNode(call));
    }

    private static boolean isOnEveryNode(Call call) {
        return call.under(Kind.SRUN)
                .filter(srun -> !srun.options().has("nodes", "ntasks", "nodelist", "exclude", "relative"))
                .isPresent();
    }

    private Finding report(Call call, Option option, String message, String right) {
        return finding(call.place(option.span()), message)
                .help("make it " + right + ", or change the request", call.editable(option.changedTo(right)));
    }
}
