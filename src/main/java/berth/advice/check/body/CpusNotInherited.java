package berth.advice.check.body;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Subject;
import berth.model.Installation;
import java.util.stream.Stream;

final class CpusNotInherited implements BodyRule {
    private static final String VARIABLE = "SRUN_CPUS_PER_TASK";

    @Override
    public String code() {
        return "cpus-not-inherited";
    }

    @Override
    public String manual() {
        return """
            On Slurm 22.05 and 23.02, `srun` does not take the job's `--cpus-per-task`, so its tasks may get one CPU \
            each, or share all of them. Repeat the option on `srun`, which is right in every release. There is a \
            finding only on such a cluster, or a snapshot of one.""";
    }

    @Override
    public Stream<Finding> check(Subject subject, Body body) {
        Integer cpus = subject.request().resources().cpusPerTask();
        if (subject.option("cpus-per-task").isEmpty()
                || cpus == null
                || cpus < 2
                || body.touches(VARIABLE)
                || subject.caller().variable(VARIABLE).isPresent()) {
            return Stream.empty();
        }
        return subject.layout().map(layout -> layout.site().slurm()).filter(slurm -> !slurm.stepsInheritCpus()).stream()
                .flatMap(slurm -> body.calls().stream()
                        .filter(call -> call.kind() == Call.Kind.SRUN
                                && call.options().complete()
                                && !call.options().has("cpus-per-task", "cpus-per-gpu", "tres-per-task", "jobid"))
                        .map(call -> report(call, cpus, slurm)));
    }

    private Finding report(Call call, int cpus, Installation slurm) {
        return finding(call.place(), "this srun does not inherit --cpus-per-task=" + cpus)
                .note("on Slurm " + slurm.release() + ", its tasks may get one CPU each")
                .help(
                        "pass it on",
                        call.editable(Fix.insert(
                                call.words().getFirst().end(), " --cpus-per-task=\"$SLURM_CPUS_PER_TASK\"")));
    }
}
