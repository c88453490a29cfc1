package berth.advice.check.body;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Subject;
import berth.advice.shell.Command;
import berth.model.Device.Maker;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

final class IntelMpiPinning implements BodyRule {
    private static final String MASK = FixedMask.variableOf(Maker.INTEL);
    private static final String BOOTSTRAP = "I_MPI_HYDRA_BOOTSTRAP";
    private static final String SRUN_ARGUMENTS = BOOTSTRAP + "_EXEC_EXTRA_ARGS";
    private static final Pattern PINS = Pattern.compile("\\bI_MPI_OFFLOAD([= ][\"']?[12]|_(CELL|DEVICES|DOMAIN))");
    private static final Pattern DOES_NOT_PIN = Pattern.compile("\\bI_MPI_OFFLOAD(_PIN)?[= ][\"']?0");
    private static final Pattern WHOLE_CARDS = Pattern.compile("\\bI_MPI_OFFLOAD_CELL[= ][\"']?device");
    private static final Pattern OWN_LAYOUT = Pattern.compile("\\bI_MPI_OFFLOAD_(DEVICE|DOMAIN|CELL_LIST)");
    private static final Pattern OTHER_BOOTSTRAP =
            Pattern.compile("(" + BOOTSTRAP + "=|\\s-(bootstrap|launcher)[= ])(?![\"']?slurm)");
    /** Files that set software up, and are known to leave the mask alone. */
    private static final Set<String> SET_UP = Set.of("setvars.sh", "vars.sh", "oneapi-vars.sh", "activate", "conda.sh");

    @Override
    public String code() {
        return "intel-mpi-pinning";
    }

    @Override
    public String manual() {
        return """
                The script turns on Intel MPI's GPU pinning (`I_MPI_OFFLOAD`), which does not work under the \
                `ZE_AFFINITY_MASK` that Slurm sets. `mpirun` hands the script's mask on, and gets another from the `srun` \
                that it starts its ranks with. Start the program through [`berth pin`](binding.md#berth-pin), which pins within the \
                mask. Intel's own way is to unset the mask and start the ranks with `ssh`; they then see every GPU, so ask \
                for all of each node's.""";
    }

    @Override
    public Stream<Finding> check(Subject subject, Body body) {
        if (!body.mentions(PINS)
                || body.mentions(DOES_NOT_PIN)
                || body.calls().stream().anyMatch(PinCalls::isPin)
                || body.script().commands().stream().anyMatch(IntelMpiPinning::mayUnset)) {
            return Stream.empty();
        }
        var missing = new ArrayList<String>();
        if (!body.touches(MASK)) {
            missing.add("unset " + MASK);
        }
        if (!body.mentions(OTHER_BOOTSTRAP)
                && subject.caller().variable(BOOTSTRAP).orElse("slurm").equals("slurm")) {
            if (!body.touches(SRUN_ARGUMENTS)) {
                missing.add("unset " + SRUN_ARGUMENTS);
            }
            missing.add("export " + BOOTSTRAP + "=ssh");
        }
        boolean ownMask = body.mentions(Pattern.compile(MASK + "="));
        return JobShape.of(subject).filter(job -> job.mayUse(Maker.INTEL) && !missing.isEmpty() && !ownMask).stream()
                .flatMap(job -> body.certain()
                        .filter(call -> call.kind() == Call.Kind.MPIRUN)
                        .limit(1)
                        .map(call -> report(subject, body, job, call, missing)));
    }

    private static boolean mayUnset(Command command) {
        return command.is("source", ".")
                && command.arguments().stream().limit(1).noneMatch(file -> SET_UP.contains(file.fileName()));
    }

    private Finding report(Subject subject, Body body, JobShape job, Call call, List<String> missing) {
        Finding finding = finding(call.place(), "Slurm's " + MASK + " defeats Intel MPI's pinning of ranks to GPUs")
                .note("the ranks get the mask from this script, and again from the srun that mpirun starts them with");
        // Lists of devices or domains ask for a layout that only Intel MPI can give.
        boolean tiles = !body.mentions(WHOLE_CARDS);
        Optional<Fix> pinned = PinCalls.inserted(call, tiles).filter(_ -> !body.mentions(OWN_LAYOUT));
        if (pinned.isPresent()) {
            return finding.help(
                    "let berth pin give each rank its " + (tiles ? "tile" : "GPU") + "; it works within the mask",
                    pinned.get());
        }
        return (job.sharesNodes()
                        ? finding.note("without it they see other jobs' GPUs too, so ask for all of each node's")
                        : finding)
                .help(
                        "keep the mask from the ranks",
                        CommandEdits.before(subject, call.outermost().command(), missing));
    }
}
