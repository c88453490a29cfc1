package berth.advice.check.body;

import berth.advice.check.Finding;
import berth.advice.check.Severity;
import berth.advice.check.Subject;
import berth.advice.shell.Command;
import java.util.stream.Stream;

final class StepTooWide implements BodyRule {
    @Override
    public String code() {
        return "step-too-wide";
    }

    @Override
    public Severity severity() {
        return Severity.ERROR;
    }

    @Override
    public String manual() {
        return """
                An `srun` asks for more nodes than the job has, so it is refused once the job has waited its turn. Ask \
                for them in the directives, or leave `--nodes` off `srun`, which then takes all of the job's.""";
    }

    @Override
    public Stream<Finding> check(Subject subject, Body body) {
        // Without the job's id, srun makes a job of its own.
        if (body.touches("SLURM_JOB_?ID")
                || body.script().named("unset").stream()
                        .flatMap(unset -> unset.arguments().stream())
                        .anyMatch(name -> name.value().isEmpty())) {
            return Stream.empty();
        }
        // Below an exit, a job of this size may never get as far as the step.
        int firstExit = body.script().named("exit", "exec").stream()
                .mapToInt(Command::end)
                .min()
                .orElse(Integer.MAX_VALUE);
        return JobShape.of(subject).flatMap(JobShape::mostNodes).stream()
                .flatMap(most -> body.certain()
                        .filter(call -> call.kind() == Call.Kind.SRUN
                                && call.options().complete()
                                && !call.options().has("jobid"))
                        .flatMap(call -> call.options().get("nodes").stream()
                                .filter(option -> option.count().orElse(0) > most)
                                .map(option -> report(subject, call, option, most))
                                .map(finding -> firstExit < call.place().start() ? finding.asWarning() : finding)));
    }

    private Finding report(Subject subject, Call call, CallOptions.Option option, int most) {
        int asked = option.count().orElseThrow();
        Finding finding =
                finding(call.place(option.span()), "srun asks for %d nodes, and the job has %d".formatted(asked, most));
        // A script that names no nodes may be meant for "sbatch --nodes".
        return finding.errorIf(!subject.lacks("nodes"))
                .help("ask for as many in the job", subject.set("nodes", String.valueOf(asked)));
    }
}
